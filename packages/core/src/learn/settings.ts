import type { FinishOptions } from "../finish/options.ts";
import { type FinishSettings, finishSettings } from "../finish/settings.ts";
import { readRoles } from "../formats/config.ts";
import { invalidOption } from "../option.ts";
import { type Checked, checkOptions, type OptionTable, option } from "../option-table.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { finishingOfPieces } from "../sentencepiece/from-learned.ts";
import type { PieceSettings } from "../sentencepiece/options.ts";
import { LLAMA_TRAINER, metaPieces } from "../sentencepiece/pieces.ts";
import { needsSentencePiece, pieceSettings, withMetaPieces } from "../sentencepiece/settings.ts";
import type { Model } from "../tokenizer/model.ts";
import { modelOf } from "../tokenizer/tokenizer.ts";
import {
  type Roles,
  rolesOf,
  type WordOptions,
  type WordSettings,
  wordSettings,
} from "../words/settings.ts";
import { baseSettings, type ExtendOptions } from "./base.ts";
import { type LikeOptions, likeOf, likeWords } from "./like.ts";
import { MAX_LEARNED_TOKENS } from "./memory.ts";
import { checkRoomForSuperwords, checkSuperwords } from "./superwords/settings.ts";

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
  /**
   * For `sentencepiece`, or a `base` whose alphabet is characters: the alphabet gets the commonest
   * characters that make up this share of the text. Default: 0.99995.
   */
  characterCoverage?: number;
  /** For `sentencepiece`: no piece has more code points. Default: 16. */
  maxTokenChars?: number;
  /** No merge makes a longer token. Default: no limit. */
  maxTokenBytes?: number;
  /** No token mixes part of a character with any other character. Default: false. */
  wholeCharacters?: boolean;
  /** Rarer words are ignored, which saves memory and changes the result. Default: 1. */
  minWordCount?: number;
  /**
   * The last this many merges may span words. They count within `vocabSize`, and the text is read
   * again for them. Default: none.
   */
  superwords?: number;
  /** For `superwords`: no token has more parts between spaces. Default: 4. */
  maxTokenWords?: number;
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
  characterCoverage: {
    ...option.positive(
      "the share of the text that SentencePiece's or a base's alphabet covers",
      "FRACTION",
      1,
    ),
    defaultText: "0.99995",
  },
  maxTokenChars: {
    ...option.integer("the most code points in a piece of SentencePiece", 1, 512),
    defaultText: "16",
  },
  maxTokenBytes: option.integer("make no token longer than this", 1),
  wholeCharacters: option.switch("finish each character before merging it with others"),
  minWordCount: {
    ...option.integer("ignore rarer words, which saves memory and changes the result", 1),
    default: 1,
  },
  superwords: option.integer("let this many last merges span words", 0, MAX_LEARNED_TOKENS),
  maxTokenWords: {
    ...option.integer("with `superwords`, make no token of more words than this", 1),
    defaultText: "4",
  },
} satisfies OptionTable<LearnOptions>;

/** `LearnOptions`, checked and complete. Plain JSON. */
export interface LearnSettings extends Checked<typeof LEARN_OPTIONS> {
  /** When extending: the base's size, and in a checkpoint a hash of it. */
  baseSize?: number;
  base?: string;
  /** Set if learning follows SentencePiece's rules. */
  sentencepiece?: PieceSettings;
}

export type TrainingOptions = WordOptions &
  LearnOptions &
  ExtendOptions &
  LikeOptions &
  FinishOptions;

export interface TrainSettings {
  words: WordSettings;
  roles: Roles;
  /** Its `vocabSize` leaves out the tokens that finishing adds. */
  learning: LearnSettings;
  finish?: FinishSettings;
  /** The tokenizer to extend. It can go to another thread, but is not JSON. */
  base?: Model;
  /** In the settings of the merges before the superwords: how many of those will follow. */
  superwordsLeft?: number;
}

/** How many tokens there are before the first merge is learned. */
export function startSize(
  { words, learning }: TrainSettings,
  chars: readonly number[] | null,
): number {
  if (learning.baseSize !== undefined) return learning.baseSize + (chars?.length ?? 0);
  return metaPieces(words.specials, learning.sentencepiece).length + (chars?.length ?? 256);
}

/** Checks options to which counts files may yet add the roles, and gives their word settings. */
export function checkTrainingOptions(options: TrainingOptions): WordSettings {
  return trainSettings({ ...options, addBos: undefined, addEos: undefined }).words;
}

/** Checks all that can be checked before any text is read. */
export function trainSettings(given: TrainingOptions): TrainSettings {
  const options = given.sentencepiece && !given.base && !given.like ? withMetaPieces(given) : given;
  const learning: LearnSettings = checkOptions(LEARN_OPTIONS, options);
  // Hugging Face's default is 0, which means the same as 1.
  learning.minFrequency ||= 1;
  // Off has one spelling, and so one key in a checkpoint.
  learning.wholeCharacters ||= null;
  checkSuperwords(learning, options);
  const like = likeOf(options);
  const base = options.base === undefined ? undefined : modelOf(options.base, "`base`");
  const sentencepiece = pieceSettings(options, base ?? like);
  if (sentencepiece) {
    const { trainer = LLAMA_TRAINER } = (base ?? like)?.sentencepiece ?? {};
    learning.sentencepiece = sentencepiece;
    learning.maxTokenChars ??= trainer.maxSentencepieceLength;
  }
  if (sentencepiece || (base && alphabetOf(base.pipeline) === "chars")) {
    learning.characterCoverage ??= LLAMA_TRAINER.characterCoverage;
  } else if (learning.characterCoverage) {
    throw needsSentencePiece("characterCoverage");
  }
  const settings = extensionSettings(options, learning) ?? freshSettings(options, learning, like);
  if (!sentencepiece || !settings.finish) return settings;
  return { ...settings, finish: finishingOfPieces(settings.finish, sentencepiece, { base, like }) };
}

function extensionSettings(
  options: TrainingOptions,
  learning: LearnSettings,
): TrainSettings | undefined {
  const extending = baseSettings(options);
  if (!extending) return undefined;
  const { model: base, words } = extending;
  const roles = { ...readRoles(base), ...rolesOf(options) };
  const finish = finishSettings(options, { words, roles, base });
  const unlisted = words.specials
    .slice(base.added.length)
    .filter((token) => !base.tokens.includes(token));
  const newTokens = unlisted.length + (finish?.reserved ?? 0);
  const [vocabSize, baseSize] = [extending.vocabSize - newTokens, base.tokens.length];
  if (vocabSize < baseSize) {
    throw invalidOption(
      `\`add\` cannot be ${options.add}, since it includes ${newTokens} special, added and reserved tokens`,
      `pass \`add: ${newTokens}\` or more`,
      "add",
    );
  }
  const fixed = { vocabSize, alphabet: alphabetOf(base.pipeline), baseSize };
  return { words, roles, learning: { ...learning, ...fixed }, base, ...(finish && { finish }) };
}

function freshSettings(
  options: TrainingOptions,
  given: LearnSettings,
  like: Model | undefined,
): TrainSettings {
  const alphabet = like ? alphabetOf(like.pipeline) : given.alphabet;
  const isChars = alphabet === "chars";
  if (!isChars && given.minCharCount > 1) {
    throw invalidOption(
      "`minCharCount` is for the chars alphabet",
      'pass `alphabet: "chars"`, or leave it out',
      "minCharCount",
    );
  }
  const inherited = like && readRoles(like);
  const unkToken = options.unkToken ?? inherited?.unkToken ?? "<unk>";
  const complete = isChars ? { ...options, unkToken } : options;
  const words = like ? likeWords(like, complete) : wordSettings(complete);
  if (isChars && words.pipeline && alphabetOf(words.pipeline) === "bytes") {
    throw invalidOption(
      "words that ByteLevel has split need the bytes alphabet",
      "leave `alphabet` out",
      "alphabet",
    );
  }
  // SentencePiece keeps a user-defined piece out of its alphabet.
  const allowed = [
    ...(like?.added.map(({ content }) => content) ?? []),
    ...((given.sentencepiece && options.added) || []),
  ];
  const single = words.specials.find(
    (special) => isChars && [...special].length === 1 && !allowed.includes(special),
  );
  if (single !== undefined) {
    throw invalidOption(
      `the special token ${JSON.stringify(single)} is one character, so it would be in the alphabet too`,
      "choose a longer one, such as <|sep|>",
    );
  }
  const roles = { ...inherited, ...rolesOf(complete) };
  const finish = finishSettings(complete, { words, roles, like });
  const learning = { ...given, alphabet, vocabSize: given.vocabSize - (finish?.reserved ?? 0) };
  const settings = { words, roles, learning, ...(finish && { finish }) };
  checkVocabSize(settings, isChars ? 1 : 256);
  return settings;
}

export function checkVocabSize(settings: TrainSettings, symbols: number): void {
  const { words, learning, finish, superwordsLeft = 0 } = settings;
  const { alphabet } = learning;
  const reserved = finish?.reserved ?? 0;
  const vocabSize = learning.vocabSize + superwordsLeft + reserved;
  const specials = words.specials.length + reserved;
  const bytes = learning.sentencepiece?.byteFallback ? 256 : 0;
  const least = specials + bytes + symbols;
  if (vocabSize >= least) {
    checkRoomForSuperwords(learning.superwords ?? superwordsLeft, vocabSize, least);
    return;
  }
  const fewer = learning.sentencepiece ? "lower `characterCoverage`" : "raise `minCharCount`";
  const unit = alphabet === "bytes" ? "bytes" : symbols === 1 ? "character" : "characters";
  const others = specials === 0 ? "" : ` and ${specials} special token${specials === 1 ? "" : "s"}`;
  throw invalidOption(
    `a vocabulary of ${vocabSize} cannot hold ${symbols} ${unit}${bytes > 0 ? ", 256 bytes" : ""}${others}`,
    `pass \`vocabSize: ${least}\` or more${alphabet === "chars" ? `, or ${fewer}` : ""}`,
    "vocabSize",
  );
}
