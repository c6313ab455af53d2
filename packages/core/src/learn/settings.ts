import { invalidOption } from "../option.ts";
import { type Checked, checkOptions, type OptionTable, option } from "../option-table.ts";
import { alphabetOf } from "../pipeline/stages.ts";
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
  /** No token mixes part of a character with any other character. Default: false. */
  wholeCharacters?: boolean;
  /** Rarer words are ignored, which saves memory and changes the result. Default: 1. */
  minWordCount?: number;
}

export const LEARN_OPTIONS = {
  vocabSize: {
    ...option.integer("the tokens wanted, specials and alphabet included", 1, MAX_LEARNED_TOKENS),
    default: 32768,
  },
  minFrequency: { ...option.integer("stop when no pair occurs this often", 0), default: 2 },
  alphabet: { ...option.choice("what the first tokens are", ["bytes", "chars"]), default: "bytes" },
  minCharCount: {
    ...option.integer("leave rarer characters out of the chars alphabet", 1),
    default: 1,
  },
  maxTokenBytes: option.integer("make no token longer than this", 1),
  wholeCharacters: option.switch("finish each character before merging it with others"),
  minWordCount: {
    ...option.integer("ignore rarer words, which saves memory and changes the result", 1),
    default: 1,
  },
} satisfies OptionTable<LearnOptions>;

/** `LearnOptions`, checked and complete. Plain JSON. */
export interface LearnSettings extends Checked<typeof LEARN_OPTIONS> {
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
  const learning = checkOptions(LEARN_OPTIONS, options);
  // Hugging Face's default is 0, which means the same as 1.
  learning.minFrequency ||= 1;
  // Off has one spelling, and so one key in a checkpoint.
  learning.wholeCharacters ||= null;
  const extending = baseSettings(options);
  if (extending) {
    const { model: base, words, vocabSize } = extending;
    const fixed = { vocabSize, alphabet: alphabetOf(base.pipeline), baseSize: base.tokens.length };
    return { words, roles: {}, learning: { ...learning, ...fixed }, base };
  }
  const isChars = learning.alphabet === "chars";
  if (!isChars && learning.minCharCount > 1) {
    throw invalidOption(
      "`minCharCount` is for the chars alphabet",
      'pass `alphabet: "chars"`, or leave it out',
      "minCharCount",
    );
  }
  const complete = isChars ? { ...options, unkToken: options.unkToken ?? "<unk>" } : options;
  const words = wordSettings(complete);
  const single = words.specials.find((special) => isChars && [...special].length === 1);
  if (single !== undefined) {
    throw invalidOption(
      `the special token ${JSON.stringify(single)} is one character, so it would be in the alphabet too`,
      "choose a longer one, such as <|sep|>",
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
  throw invalidOption(
    `a vocabulary of ${vocabSize} cannot hold ${symbols} ${unit}${others}`,
    `pass \`vocabSize: ${specials + symbols}\` or more${alphabet === "chars" ? ", or raise `minCharCount`" : ""}`,
    "vocabSize",
  );
}
