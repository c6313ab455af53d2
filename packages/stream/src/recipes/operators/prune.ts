import { option } from "@pairmill/core/internal";
import { PRUNE_OPTIONS, type PruneOptions } from "../../engine/prune/options.ts";
import { pruneOpened } from "../../engine/prune/prune.ts";
import type { LocalRunOptions } from "../../engine/run-options.ts";
import { saveTokenizer } from "../../engine/tokenizer-files/save-tokenizer.ts";
import type { NodeBase } from "../node.ts";
import { ON_CORPUS, onCorpus } from "../on-corpus.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";

/** Shrinks a tokenizer to the tokens that a corpus needs most, writes it and passes it on. */
export interface PruneNode extends NodeBase, Omit<PruneOptions, keyof LocalRunOptions> {
  op: "prune";
  /** The corpus: files, folders, globs or URLs. */
  on: string | readonly string[];
  /** The folder for its files and `kept_tokens.json`. */
  output: string;
}

export const operator: Operator<PruneNode, "tokenizer"> = {
  summary: "Shrinks a tokenizer to the tokens that a corpus needs most.",
  takes: "tokenizer",
  params: {
    output: option.path("the folder for tokenizer.json and kept_tokens.json"),
    ...PRUNE_OPTIONS,
    ...ON_CORPUS,
  },
  required: ["on", "vocabSize", "output"],
  async prepare(node, inputs, context) {
    const { id } = node;
    const openInputs = onCorpus(node, inputs, context);
    const output = await context.claim(id, node.output, "folder");
    const run = context.runOf(id);
    const requestPruned = once(async () => {
      const { corpus, tokenizer } = await openInputs();
      return once(async () => pruneOpened(await tokenizer(), corpus, node, run));
    });
    const request = once(async () => {
      const pruned = await requestPruned();
      return async () => (await pruned()).tokenizer;
    });
    return {
      gives: { kind: "tokenizer", id, request },
      async open() {
        const pruned = await requestPruned();
        return async () => {
          const { tokenizer, oldIds } = await pruned();
          const onProgress = run.reporter.relay;
          const outputs = await saveTokenizer(tokenizer, output, { oldIds, onProgress });
          return { tokenizer, outputs, summary: run.reporter.summary() };
        };
      },
    };
  },
};
