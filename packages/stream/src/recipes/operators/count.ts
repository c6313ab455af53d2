import type { WordOptions } from "@pairmill/core";
import { option, trainSettings, WORD_OPTIONS } from "@pairmill/core/internal";
import { knowsWordSettings } from "../../engine/count/plan-inputs.ts";
import { totalsOf } from "../../engine/counts/counted.ts";
import { MERGE_OPTIONS } from "../../engine/counts/options.ts";
import { checkTop, saveCounts } from "../../engine/counts/save-counts.ts";
import { inTurn, sumOf, withDefaults, withGivenWords, withWords } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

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
    output: option.path("a file for the counts: NAME.counts, or NAME.counts.tsv for text"),
    ...MERGE_OPTIONS,
    ...WORD_OPTIONS,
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
        const settings = trainSettings(await withGivenWords(gives, options));
        const sources = await inTurn(gives.branches, ({ source }) => source.open());
        const knowsWords = sources.some(knowsWordSettings);
        const counts = await gives.request(settings.words);
        return async () => {
          const [counted, run] = [await counts(), context.runOf(id)];
          Object.assign(run.reporter.stats, totalsOf(counted));
          await saveCounts(counted, output, { settings: knowsWords ? settings : null, top }, run);
          return { outputs: [output], summary: run.reporter.summary() };
        };
      },
    };
  },
};
