import type { TokenizerFormat } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";

export const EXPORT_OPTIONS = {
  format: {
    ...option.choice("the format to write", ["hf", "tiktoken", "gpt2"], "FORMAT"),
    flag: "--to",
    isRequired: true,
  },
  vocabSize: option.integer("keep this many tokens, exactly as if training had stopped there", 1),
} satisfies OptionTable<{ format: TokenizerFormat; vocabSize?: number }>;
