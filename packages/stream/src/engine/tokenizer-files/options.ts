import type { TokenizerFormat } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";

/** The formats that a tokenizer can be saved in: those of text files, a `.model` file, and GGUF. */
export type ExportFormat = TokenizerFormat | "sentencepiece" | "gguf";

export const EXPORT_OPTIONS = {
  format: {
    ...option.choice(
      "the format to write",
      ["hf", "tiktoken", "gpt2", "sentencepiece", "gguf"],
      "FORMAT",
    ),
    flag: "--to",
    isRequired: true,
  },
  vocabSize: option.integer("keep this many tokens, exactly as if training had stopped there", 1),
  inexact: option.switch("write a GGUF file even if llama.cpp would give other ids"),
} satisfies OptionTable<{ format: ExportFormat; vocabSize?: number; inexact?: boolean }>;
