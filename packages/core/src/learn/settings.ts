import { PairmillError } from "../error.ts";
import { oneOf, wholeNumber } from "../option.ts";
import type { Model } from "../tokenizer/model.ts";
import {
  type Roles,
  rolesOf,
  type WordOptions,
  type WordSettings,
  wordSettings,
} from "../words/settings.ts";
import { baseSettings, type ExtendOptions } from "./base.ts";
import { MAX_LEARNED_TOKENS } from "./memory.ts";

/** How counted words become a tokenizer. */
export interface LearnOptions {
  /** The tokens wanted, specials and alphabet included. Default: 32768. */
  vocabSize?: number;
  /** Learning stops when no pair occurs this often. Default: 2. */
  minFrequency?: number;
  /** What the first tokens are: all 256 bytes, or the corpus's characters. Default: `bytes`. */
  alphabet?: "bytes" | "chars";
  /** For the `chars` alphabet: rarer characters are left out. Default: 1. */
  minCharCount?: number;
  /** No merge makes a longer token. Default: no limit. */
  maxTokenBytes?: number;
  /** Rarer words are ignored, which saves memory and changes the result. Default: 1. */
  minWordCount?: number;
}

/** `LearnOptions`, checked and complete. Plain JSON. */
export interface LearnSettings {
  vocabSize: number;
  minFrequency: number;
  alphabet: "bytes" | "chars";
  minCharCount: number;
  maxTokenBytes: number | null;
  minWordCount: number;
  /** When extending: the base's size, and in a checkpoint a hash of it. */
  baseSize?: number;
  base?: string;
}

export interface TrainSettings {
  words: WordSettings;
  roles: Roles;
  learning: LearnSettings;
  /** The tokenizer to extend. It can go to another thread, but is not JSON. */
  base?: Model;
}

/** How many tokens there are before the first merge is learned. */
export function startSize(
  { words, learning }: TrainSettings,
  chars: readonly number[] | null,
): number {
  return learning.baseSize ?? words.specials.length + (chars?.length ?? 256);
}

/** Checks all that can be checked before any text is read. */
export function trainSettings(options: WordOptions & LearnOptions & ExtendOptions): TrainSettings {
  const { maxTokenBytes } = options;
  const learning: LearnSettings = {
    vocabSize: wholeNumber("vocabSize", options.vocabSize ?? 32768, 1, MAX_LEARNED_TOKENS),
    // Hugging Face's default is 0, which means the same as 1.
    minFrequency: Math.max(1, wholeNumber("minFrequency", options.minFrequency ?? 2, 0)),
    alphabet: oneOf("alphabet", options.alphabet ?? "bytes", ["bytes", "chars"]),
    minCharCount: wholeNumber("minCharCount", options.minCharCount ?? 1, 1),
    maxTokenBytes:
      maxTokenBytes === undefined ? null : wholeNumber("maxTokenBytes", maxTokenBytes, 1),
    minWordCount: wholeNumber("minWordCount", options.minWordCount ?? 1, 1),
  };
  const extending = baseSettings(options);
  if (extending) {
    const { model: base, words, vocabSize } = extending;
    const fixed = { vocabSize, alphabet: base.alphabet, baseSize: base.tokens.length };
    return { words, roles: {}, learning: { ...learning, ...fixed }, base };
  }
  const isChars = learning.alphabet === "chars";
  if (!isChars && learning.minCharCount > 1) {
    throw new PairmillError("INVALID_OPTION", "`minCharCount` is for the chars alphabet", {
      hint: 'pass `alphabet: "chars"`, or leave it out',
    });
  }
  const complete = isChars ? { ...options, unkToken: options.unkToken ?? "<unk>" } : options;
  const words = wordSettings(complete);
  const single = words.specials.find((special) => isChars && [...special].length === 1);
  if (single !== undefined) {
    throw new PairmillError(
      "INVALID_OPTION",
      `the special token ${JSON.stringify(single)} is one character, so it would be in the alphabet too`,
      {
        hint: "choose a longer one, such as <|sep|>",
      },
    );
  }
  checkVocabSize(learning.vocabSize, words.specials.length, isChars ? 1 : 256, learning.alphabet);
  return { words, roles: rolesOf(complete), learning };
}

export function checkVocabSize(
  vocabSize: number,
  specials: number,
  symbols: number,
  alphabet: "bytes" | "chars",
): void {
  if (vocabSize >= specials + symbols) return;
  const unit = alphabet === "bytes" ? "bytes" : symbols === 1 ? "character" : "characters";
  const others = specials === 0 ? "" : ` and ${specials} special token${specials === 1 ? "" : "s"}`;
  throw new PairmillError(
    "INVALID_OPTION",
    `a vocabulary of ${vocabSize} cannot hold ${symbols} ${unit}${others}`,
    {
      hint: `pass \`vocabSize: ${specials + symbols}\` or more${alphabet === "chars" ? ", or raise `minCharCount`" : ""}`,
    },
  );
}
