import {
  foreseenGgufDifferences,
  inexactGguf,
  invalidOption,
  option,
} from "@pairmill/core/internal";
import { EXPORT_OPTIONS, type ExportFormat } from "../../engine/tokenizer-files/options.ts";
import {
  checkInexact,
  isOutputFile,
  saveTokenizer,
} from "../../engine/tokenizer-files/save-tokenizer.ts";
import type { NodeBase } from "../node.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";

/** Writes a tokenizer in another format or size, and passes it on. */
export interface ExportNode extends NodeBase {
  op: "export";
  /** The format. */
  to: ExportFormat;
  /** The folder, or for `tiktoken` a `NAME.tiktoken`, or for `sentencepiece` and `gguf` the file. */
  output: string;
  /** Keeps this many tokens, exactly as if training had stopped there. Default: all. */
  vocabSize?: number;
  /** Writes a GGUF file even if llama.cpp would give other ids. Default: false. */
  inexact?: boolean;
}

export const operator: Operator<ExportNode, "tokenizer"> = {
  summary: "Converts a tokenizer, or cuts it down.",
  takes: "tokenizer",
  params: {
    to: EXPORT_OPTIONS.format,
    output: option.path(
      "the folder, or for tiktoken NAME.tiktoken, or for sentencepiece and gguf the file",
    ),
    vocabSize: EXPORT_OPTIONS.vocabSize,
    inexact: EXPORT_OPTIONS.inexact,
  },
  required: ["to", "output"],
  async prepare({ id, to, output: given, vocabSize, inexact }, inputs, context) {
    if (inputs.length > 1)
      throw invalidOption("it takes one tokenizer", "add an export node for each");
    checkInexact(to, inexact);
    const output = await context.claim(id, given, isOutputFile(given, to) ? "file" : "folder");
    const request = once(async () => {
      const learned = await inputs[0].request();
      return once(async () =>
        vocabSize === undefined ? learned() : (await learned()).truncate(vocabSize),
      );
    });
    const { settings } = inputs[0];
    return {
      gives: { kind: "tokenizer", id, settings, request },
      async open() {
        // Another pattern means counting again, so this refusal comes before any counting.
        if (to === "gguf" && !inexact && settings) {
          const differences = foreseenGgufDifferences(await settings());
          if (differences.length > 0) throw inexactGguf(differences);
        }
        const cut = await request();
        return async () => {
          const tokenizer = await cut();
          const outputs = await saveTokenizer(tokenizer, output, {
            format: to,
            inexact,
            onProgress: context.runOf(id).reporter.relay,
          });
          return { tokenizer, outputs, summary: context.runOf(id).reporter.summary() };
        };
      },
    };
  },
};
