import { PairmillError } from "../error.ts";
import { invalidOption } from "../option.ts";
import { checkOptions, type Option, type OptionTable, option } from "../option-table.ts";
import {
  pipelineOfSplits,
  type StoredPipeline,
  storedPipeline,
  type TextPipeline,
} from "../pipeline/pipeline.ts";
import { compileRegex } from "../regex/compile.ts";
import {
  type PieceSettings,
  SENTENCEPIECE_OPTIONS,
  type SentencePieceOptions,
  settingsOfSwitches,
} from "../sentencepiece/options.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import {
  DEFAULT_DIGITS,
  type Digits,
  PATTERN_NAMES,
  type PatternName,
  patternSplits,
} from "./patterns.ts";
import { isolate } from "./splits.ts";
import { fromStandIns } from "./stand-ins.ts";

/** How text becomes words. */
export interface WordOptions extends SentencePieceOptions {
  /** The pattern that splits text into words. Default: `o200k`. */
  pattern?: PatternName;
  /**
   * Your own pattern, in Hugging Face's dialect, in place of `pattern`. In a list, each one splits
   * the words of the one before.
   */
  regex?: string | readonly string[];
  /** The longest run of digits in a word, for the patterns that group them. Default: the pattern's. */
  digits?: 1 | 2 | 3;
  /** Unicode normalization, applied before splitting. Default: none. */
  normalize?: "nfc" | "nfkc";
  /** Special tokens. They take the first ids and are cut out of the training text. */
  specials?: readonly string[];
  /** Added tokens that are not special, such as `<think>`. They are cut out too, and follow the merges. */
  added?: readonly string[];
  /** The special token that begins a sequence; added to `specials` if it is not there. */
  bosToken?: string;
  /** The special token that ends a sequence; added to `specials` if it is not there. */
  eosToken?: string;
  /** The special token that pads a batch; added to `specials` if it is not there. */
  padToken?: string;
  /** The special token for unknown characters; added to `specials` if it is not there. */
  unkToken?: string;
  /** Longer words are counted in pieces. Default: 65536. */
  maxWordBytes?: number;
}

/** Everything that shapes the words of a text, checked and complete. Plain JSON. */
export interface WordSettings {
  /** Exactly one of `pattern`, `regex` and `pipeline` is set. */
  pattern: PatternName | null;
  regex: string | null;
  normalize: "nfc" | "nfkc" | null;
  /** Only where the three above cannot say the same; they are then null. See `storedPipeline`. */
  pipeline?: TextPipeline;
  /** In place of all four: the words are those of SentencePiece's training. */
  sentencepiece?: PieceSettings;
  /** Every token that is cut out of the text: the specials, the roles' tokens, and then `added`. */
  specials: string[];
  maxWordBytes: number;
}

/** The special tokens that have a role. */
export type Roles = Pick<WordOptions, "bosToken" | "eosToken" | "padToken" | "unkToken">;

/** In the order in which their tokens are added to the specials. */
export const ROLES = ["bosToken", "eosToken", "padToken", "unkToken"] as const;

const roleOption = (purpose: string): Option<string> => ({
  ...option.text(`the special token that ${purpose}`, "TOKEN"),
  check: checkSpecial,
});

export const WORD_OPTIONS = {
  pattern: {
    ...option.choice("how text is split into words (for llama.cpp, choose qwen35)", PATTERN_NAMES),
    default: "o200k",
  },
  regex: {
    ...option.oneOrMore(
      "your own pattern, in Hugging Face's dialect; a further one splits its words",
      "REGEX",
    ),
    check: checkRegexes,
  },
  digits: {
    ...(option.integer("the longest run of digits in a word, from 1 to 3", 1, 3) as Option<Digits>),
    defaultText: "the pattern's",
  },
  normalize: option.choice("Unicode normalization", ["nfc", "nfkc"], "FORM"),
  specials: {
    ...option.list("special tokens, which take the first ids and are cut out of the text", "TOKEN"),
    flag: "--special",
    check: checkSpecials,
  },
  added: {
    ...option.list("added tokens that are not special, which follow the merges", "TOKEN"),
    check: checkTokens,
  },
  bosToken: roleOption("begins a sequence"),
  eosToken: roleOption("ends a sequence"),
  padToken: roleOption("pads a batch"),
  unkToken: roleOption("stands for an unknown character"),
  maxWordBytes: {
    ...option.size("longer words are counted in pieces", 4, 2 ** 24),
    default: 65536,
  },
  ...SENTENCEPIECE_OPTIONS,
} satisfies OptionTable<WordOptions>;

/** Checks the options and fills in their defaults. A `pipeline` comes from counts files. */
export function wordSettings(options: WordOptions & Pick<WordSettings, "pipeline">): WordSettings {
  const { pattern, regex, digits, normalize, specials, added, maxWordBytes } = checkOptions(
    WORD_OPTIONS,
    options,
  );
  // SentencePiece has no bytes for a user-defined piece to be mistaken for.
  if (added && !options.sentencepiece) checkSpecials(added, "added");
  if (regex && options.pattern) {
    throw invalidOption(
      "`pattern` and `regex` cannot be used together",
      "give one of them",
      "regex",
    );
  }
  if (digits && (regex || !(pattern in DEFAULT_DIGITS))) {
    throw invalidOption(
      `\`digits\` does not apply to ${regex ? "`regex`" : `the ${pattern} pattern`}`,
      `use one of the patterns ${Object.keys(DEFAULT_DIGITS).join(", ")}, or write \\p{N}{1,${digits}} in a regex`,
      "digits",
    );
  }
  return {
    ...storedSplits(pattern, regex, digits, normalize),
    ...(options.pipeline && { pattern: null, pipeline: options.pipeline }),
    ...(options.sentencepiece && { pattern: null, sentencepiece: settingsOfSwitches(options) }),
    specials: cutTokens([...(specials ?? []), ...Object.values(rolesOf(options))], added ?? []),
    maxWordBytes,
  };
}

function cutTokens(specials: readonly string[], added: readonly string[]): string[] {
  const both = added.find((token) => specials.includes(token));
  if (both === undefined) return [...new Set([...specials, ...added])];
  throw invalidOption(
    `\`added\` ${JSON.stringify(both)} is a special token too`,
    "give it once: decoding can skip a special token, and always keeps an added one",
    "added",
  );
}

/** A pattern with other digits is stored as its regex, and several regexes as a pipeline. */
function storedSplits(
  pattern: PatternName,
  regexes: readonly string[] | null,
  digits: Digits | null,
  normalize: WordSettings["normalize"],
): StoredPipeline {
  if (regexes?.length === 1) return { pattern: null, regex: regexes[0], normalize };
  if (!regexes && !digits) return { pattern, regex: null, normalize };
  const splits = regexes?.map(isolate) ?? patternSplits(pattern, digits ?? undefined);
  return storedPipeline(pipelineOfSplits(splits, normalize));
}

export function rolesOf(options: WordOptions): Roles {
  return Object.fromEntries(
    ROLES.flatMap((role) => (options[role] ? [[role, options[role]]] : [])),
  );
}

function checkRegexes(given: string | readonly string[], name: string): readonly string[] {
  const regexes = [given].flat();
  if (regexes.length === 0) throw invalidOption("`regex` is an empty list", "give a regex", name);
  return regexes.map((regex) => checkRegex(regex, name));
}

function checkRegex(regex: string, name: string): string {
  if (typeof regex !== "string" || regex === "") {
    const hint = "give one such as \\p{L}+|\\p{N}";
    throw invalidOption("`regex` must be a string that is not empty", hint, name);
  }
  try {
    compileRegex(regex);
    return regex;
  } catch (cause) {
    if (!(cause instanceof PairmillError)) throw cause;
    throw Object.assign(invalidOption(`\`regex\`: ${cause.message}`, cause.hint, name), { cause });
  }
}

function checkSpecials(tokens: readonly string[], name: string): readonly string[] {
  return checkTokens(tokens, name).map((token) => checkSpecial(token, name));
}

function checkTokens(tokens: readonly string[], name: string): readonly string[] {
  if (!Array.isArray(tokens)) {
    throw invalidOption(`\`${name}\` must be a list`, 'write it as ["<|endoftext|>"]', name);
  }
  const seen = new Set<string>();
  for (const token of tokens) {
    if (seen.has(checkToken(token, name))) {
      const problem = `\`${name}\` ${JSON.stringify(token)} is given twice`;
      throw invalidOption(problem, "give each token once", name);
    }
    seen.add(token);
  }
  return tokens;
}

function checkToken(token: string, name: string): string {
  if (typeof token !== "string") throw invalidToken(name, "must be a string");
  if (token === "") throw invalidToken(name, "cannot be empty");
  if (token.isWellFormed()) return token;
  const problem = `${JSON.stringify(token)} holds half a surrogate pair`;
  throw invalidToken(name, problem, "use whole characters");
}

function checkSpecial(token: string, name: string): string {
  const shown = JSON.stringify(checkToken(token, name));
  const byteLength = encodeUtf8(token).length;
  if (byteLength === 1)
    throw invalidToken(name, `${shown} is a single byte, which is a token already`);
  if (byteLength > token.length && fromStandIns(token) !== undefined) {
    const reason = "where each of its characters stands for a byte";
    throw invalidToken(
      name,
      `${shown} would be misread by Hugging Face, ${reason}`,
      "spell it in ASCII",
    );
  }
  return token;
}

function invalidToken(
  name: string,
  problem: string,
  hint = "give a marker such as <|endoftext|>",
): PairmillError {
  return invalidOption(`\`${name}\` ${problem}`, hint, name);
}
