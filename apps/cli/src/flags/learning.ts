import type { LearnOptions } from "@pairmill/core";
import type { FlagGroup } from "./flag.ts";
import { choice, number } from "./values.ts";

export const LEARNING: FlagGroup<LearnOptions> = {
  title: "Learning",
  flags: {
    vocabSize: {
      name: "--vocab-size",
      value: number("N"),
      help: "the tokens wanted, specials and alphabet included",
      default: "32768",
    },
    minFrequency: {
      name: "--min-frequency",
      value: number("N"),
      help: "stop when no pair occurs this often",
      default: "2",
    },
    alphabet: {
      name: "--alphabet",
      value: choice("NAME", ["bytes", "chars"]),
      help: "what the first tokens are",
      default: "bytes",
    },
    minCharCount: {
      name: "--min-char-count",
      value: number("N"),
      help: "leave rarer characters out of the chars alphabet",
      default: "1",
    },
    maxTokenBytes: {
      name: "--max-token-bytes",
      value: number("N"),
      help: "make no token longer than this",
    },
    minWordCount: {
      name: "--min-word-count",
      value: number("N"),
      help: "ignore rarer words, which saves memory and changes the result",
      default: "1",
    },
  },
};
