import type { WordOptions } from "@pairmill/core";
import { invalidOption, trainSettings } from "@pairmill/core/internal";
import { totalsOf } from "../../engine/counts/counted.ts";
import { isTsv, saveCounts } from "../../engine/counts/save-counts.ts";
import { inTurn, overSettings, sumOf, withGivenWords, withWords } from "../flows.ts";
import type { Operator } from "../operator.ts";
import { path, WORDS, whole } from "../params.ts";
import type { NodeBase } from "../recipe.ts";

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
    const options = overSettings(context, gives.words);
    trainSettings(options);
    if (top !== undefined && !isTsv(node.output ?? "")) {
      throw invalidOption(
        "`top` leaves words out, so it cannot write a .counts file",
        "name the output NAME.counts.tsv",
        "top",
      );
    }
    if (node.output === undefined) return { gives };
    const output = await context.claim(id, node.output, "file");
    return {
      gives,
      async open() {
        await context.checkNotRead(output, gives.streams);
        const { words } = trainSettings(await withGivenWords(gives, options));
        const sources = await inTurn(gives.streams, ({ source }) => source.open());
        const knowsWords = sources.some(
          ({ plan, given }) => plan.files.length > 0 || given.binary.some((file) => file.words),
        );
        const counts = await gives.ask(words);
        return async () => {
          const [counted, run] = [await counts(), context.runOf(id)];
          Object.assign(run.found, totalsOf(counted));
          await saveCounts(counted, output, { words: knowsWords ? words : null, top }, run);
          return { outputs: [output], summary: run.summary() };
        };
      },
    };
  },
};
