import { PairmillError } from "../error.ts";
import { invalidOption } from "../option.ts";
import { checkOptions, type Option, type OptionTable, option } from "../option-table.ts";
import type { TextPipeline } from "../pipeline/pipeline.ts";
import { compileRegex } from "../regex/compile.ts";
import {
  type PieceSettings,
  SENTENCEPIECE_OPTIONS,
  type SentencePieceOptions,
  settingsOfSwitches,
} from "../sentencepiece/options.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import { PATTERN_NAMES, type PatternName } from "./patterns.ts";
import { fromStandIns } from "./stand-ins.ts";

/** How text becomes words. */
export interface WordOptions extends SentencePieceOptions {
  /** The pattern that splits text into words. Default: `o200k`. */
  pattern?: PatternName;
  /** Your own pattern, in Hugging Face's dialect, in place of `pattern`. */
  regex?: string;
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
  pattern: { ...option.choice("how text is split into words", PATTERN_NAMES), default: "o200k" },
  regex: {
    ...option.text("your own pattern, in Hugging Face's dialect", "REGEX"),
    check: checkRegex,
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

/** Checks the options and fills in their defaults. */
export function wordSettings(options: WordOptions): WordSettings {
  const { pattern, regex, normalize, specials, added, maxWordBytes } = checkOptions(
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
  return {
    pattern: regex ? null : pattern,
    regex,
    normalize,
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

export function rolesOf(options: WordOptions): Roles {
  return Object.fromEntries(
    ROLES.flatMap((role) => (options[role] ? [[role, options[role]]] : [])),
  );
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
