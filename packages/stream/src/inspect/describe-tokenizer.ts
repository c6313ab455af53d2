import type { LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import { learningStart } from "@pairmill/core/internal";
import { toOptions } from "../engine/run/to-options.ts";

/** A tokenizer, in any format. */
export interface TokenizerDescription {
  kind: "tokenizer";
  /** Its main file. */
  location: string;
  vocabSize: number;
  merges: number;
  /** The bytes of its longest token. */
  longestTokenBytes: number;
  /** What its files show of the options that would train one like it. */
  settings: WordOptions & Pick<LearnOptions, "alphabet">;
}

export function describeTokenizer(tokenizer: Tokenizer, location: string): TokenizerDescription {
  const { words, alphabet, merges, tokens } = learningStart(tokenizer);
  const { pattern, regex, normalize } = words;
  const { vocabSize, specials, roles } = tokenizer;
  return {
    kind: "tokenizer",
    location,
    vocabSize,
    merges: merges.length / 3,
    longestTokenBytes: tokens.reduce((longest, token) => Math.max(longest, token.length), 0),
    settings: toOptions({ pattern, regex, normalize, alphabet, specials, ...roles }),
  };
}
