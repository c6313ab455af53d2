import type { WordOptions } from "@pairmill/core";
import { trainSettings } from "@pairmill/core/internal";
import { knowsWordSettings } from "../../engine/count/plan-inputs.ts";
import { totalsOf } from "../../engine/counts/counted.ts";
import { checkTop, saveCounts } from "../../engine/counts/save-counts.ts";
import { inTurn, sumOf, withDefaults, withGivenWords, withWords } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";
import { path, WORDS, whole } from "../params.ts";

/** Adds up the words of its inputs. Its word options hold for all that is made of them. */
export interface CountNode extends NodeBase, WordOptions {
  op: "count";
  /** A file for the counts: `NAME.counts`, or `NAME.counts.tsv` for text. */
  output?: string;
  /** Writes only this many of the commonest words, commonest first. For `.counts.tsv` only. */
  top?: number;
}

export const operator: Operator<CountNode, "counts"> = {
  summary: "Adds up the words of its inputs, and may write them to a file.",
  takes: "counts",
  params: {
    output: path("A file for the counts: NAME.counts, or NAME.counts.tsv for text."),
    top: whole(1, "Writes only this many of the commonest words. For .counts.tsv only."),
    ...WORDS,
  },
  async prepare(node, inputs, context) {
    const { id, top } = node;
    const sum = sumOf(id, inputs);
    const gives = { ...sum, words: withWords(sum.words, node) };
    const options = withDefaults(context, gives.words);
    trainSettings(options);
    checkTop(top, node.output ?? "");
    if (node.output === undefined) return { gives };
    const output = await context.claim(id, node.output, "file");
    return {
      gives,
      async open() {
        await context.checkNotRead(output, gives.branches);
        const { words } = trainSettings(await withGivenWords(gives, options));
        const sources = await inTurn(gives.branches, ({ source }) => source.open());
        const knowsWords = sources.some(knowsWordSettings);
        const counts = await gives.request(words);
        return async () => {
          const [counted, run] = [await counts(), context.runOf(id)];
          Object.assign(run.reporter.stats, totalsOf(counted));
          await saveCounts(counted, output, { words: knowsWords ? words : null, top }, run);
          return { outputs: [output], summary: run.reporter.summary() };
        };
      },
    };
  },
};
