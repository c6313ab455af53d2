import type { TokenizerFormat } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";

/** The formats that a tokenizer can be saved in: those of text files, and a `.model` file. */
export type ExportFormat = TokenizerFormat | "sentencepiece";

export const EXPORT_OPTIONS = {
  format: {
    ...option.choice("the format to write", ["hf", "tiktoken", "gpt2", "sentencepiece"], "FORMAT"),
    flag: "--to",
    isRequired: true,
  },
  vocabSize: option.integer("keep this many tokens, exactly as if training had stopped there", 1),
} satisfies OptionTable<{ format: ExportFormat; vocabSize?: number }>;
