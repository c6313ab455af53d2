import { PairmillError } from "../error.ts";
import { invalidOption, oneOf, wholeNumber } from "../option.ts";
import { compileRegex } from "../regex/compile.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import { PATTERN_NAMES, type PatternName } from "./patterns.ts";
import { fromStandIns } from "./stand-ins.ts";

/** How text becomes words. */
export interface WordOptions {
  /** The pattern that splits text into words. Default: `o200k`. */
  pattern?: PatternName;
  /** Your own pattern, in Hugging Face's dialect, in place of `pattern`. */
  regex?: string;
  /** Unicode normalization, applied before splitting. Default: none. */
  normalize?: "nfc" | "nfkc";
  /** Special tokens. They take the first ids and are cut out of the training text. */
  specials?: readonly string[];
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
  /** Exactly one of `pattern` and `regex` is set. */
  pattern: PatternName | null;
  regex: string | null;
  normalize: "nfc" | "nfkc" | null;
  /** In id order, the roles' tokens included. */
  specials: string[];
  maxWordBytes: number;
}

/** The special tokens that have a role. */
export type Roles = Pick<WordOptions, "bosToken" | "eosToken" | "padToken" | "unkToken">;

/** In the order in which their tokens are added to the specials. */
export const ROLES = ["bosToken", "eosToken", "padToken", "unkToken"] as const;

/** Checks the options and fills in their defaults. */
export function wordSettings(options: WordOptions): WordSettings {
  const { pattern, regex, normalize, maxWordBytes = 65536 } = options;
  if (regex !== undefined) checkRegex(regex, pattern);
  return {
    pattern: regex === undefined ? oneOf("pattern", pattern ?? "o200k", PATTERN_NAMES) : null,
    regex: regex ?? null,
    normalize:
      normalize === undefined ? null : oneOf("normalize", normalize, ["nfc", "nfkc"] as const),
    specials: specialsOf(options),
    maxWordBytes: wholeNumber("maxWordBytes", maxWordBytes, 4, 16 * 1024 * 1024),
  };
}

/** The roles that the options give, checked. */
export function rolesOf(options: WordOptions): Roles {
  const roles: Roles = {};
  for (const role of ROLES) {
    const token = options[role];
    if (token === undefined) continue;
    checkSpecial(role, token);
    roles[role] = token;
  }
  return roles;
}

function checkRegex(regex: string, pattern: PatternName | undefined): void {
  if (pattern !== undefined) {
    throw invalidOption("`pattern` and `regex` cannot be used together", "give one of them");
  }
  if (typeof regex !== "string" || regex === "") {
    throw invalidOption(
      "`regex` must be a string that is not empty",
      "give one such as \\p{L}+|\\p{N}",
    );
  }
  try {
    compileRegex(regex);
  } catch (cause) {
    if (!(cause instanceof PairmillError)) throw cause;
    const { message, hint } = cause;
    throw new PairmillError("INVALID_OPTION", `\`regex\`: ${message}`, { hint, cause });
  }
}

function specialsOf(options: WordOptions): string[] {
  const { specials = [] } = options;
  if (!Array.isArray(specials)) {
    throw invalidOption("specials must be a list", 'write it as ["<|endoftext|>"]');
  }
  const tokens = new Set<string>();
  for (const token of specials) {
    checkSpecial("specials", token);
    if (tokens.has(token)) {
      throw invalidOption(
        `--special ${JSON.stringify(token)} is given twice`,
        "give each token once",
      );
    }
    tokens.add(token);
  }
  for (const token of Object.values(rolesOf(options))) tokens.add(token);
  return [...tokens];
}

function checkSpecial(option: string, token: string): void {
  const example = "give a marker such as <|endoftext|>";
  if (typeof token !== "string") throw invalidOption(`\`${option}\` must be a string`, example);
  if (token === "") throw invalidOption(`\`${option}\` cannot be empty`, example);
  const named = `\`${option}\` ${JSON.stringify(token)}`;
  if (!token.isWellFormed()) {
    throw invalidOption(`${named} holds half a surrogate pair`, "use whole characters");
  }
  const byteLength = encodeUtf8(token).length;
  if (byteLength === 1) {
    throw invalidOption(`${named} is a single byte, which is a token already`, example);
  }
  if (byteLength > token.length && fromStandIns(token) !== undefined) {
    throw invalidOption(
      `${named} would be misread by Hugging Face, where each of its characters stands for a byte`,
      "spell it in ASCII",
    );
  }
}
