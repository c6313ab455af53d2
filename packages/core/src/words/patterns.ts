import { isolate, type Split } from "./splits.ts";

/** The patterns that the scanner has rules for, in its order. The others are compiled to tables. */
export const SCANNED_PATTERNS = [
  "o200k",
  "cl100k",
  "qwen2",
  "gpt2",
  "whitespace",
  "tekken",
] as const;

export const PATTERN_NAMES = [...SCANNED_PATTERNS, "qwen35", "deepseek3"] as const;

/** A built-in way of splitting text into words. */
export type PatternName =
  "o200k" | "cl100k" | "qwen2" | "gpt2" | "whitespace" | "tekken" | "qwen35" | "deepseek3";

/** The longest run of digits in a word. */
export type Digits = 1 | 2 | 3;

/** How text is split into words: by `splits` if they are given, or else by `pattern` or `regex`. */
export interface Splitting {
  pattern?: PatternName | null;
  regex?: string | null;
  /** An empty list makes each document one word. */
  splits?: readonly Split[] | null;
}

/** The patterns that group digits, and how many each groups by default. */
export const DEFAULT_DIGITS: Partial<Record<PatternName, Digits>> = {
  o200k: 3,
  cl100k: 3,
  qwen2: 1,
  tekken: 1,
  qwen35: 1,
  deepseek3: 3,
};

const CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const PREFIX = "[^\\r\\n\\p{L}\\p{N}]?";
const UPPER = "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]";
const LOWER = "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]";
const PUNCTUATION = " ?[^\\s\\p{L}\\p{N}]+";
const SPACES = "\\s+(?!\\S)|\\s+";
const LINES = `\\s*[\\r\\n]+|${SPACES}`;

/** As in DeepSeek V3's file, which holds the line ends themselves. */
const DEEPSEEK_WORDS = [
  "[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+",
  "[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+",
  " ?[\\p{P}\\p{S}]+[\r\n]*",
  "\\s*[\r\n]+",
  SPACES,
];

/** Makes each document one word. */
export const WHOLE_TEXT_REGEX = "[\\s\\S]+";

/** The regex for a run of at most this many digits. */
export function digitsRegex(digits: Digits): string {
  return digits === 1 ? "\\p{N}" : `\\p{N}{1,${digits}}`;
}

/** A pattern as exported tokenizers spell it. Only those in `DEFAULT_DIGITS` use `digits`. */
export function patternSplits(pattern: PatternName, digits?: Digits): Split[] {
  const number = digitsRegex(digits ?? DEFAULT_DIGITS[pattern] ?? 1);
  switch (pattern) {
    case "o200k":
      return [casedSplit(`${CONTRACTION}?`, number)];
    case "tekken":
      return [casedSplit("", number)];
    case "cl100k":
    case "qwen2":
      return [anyOf(CONTRACTION, `${PREFIX}\\p{L}+`, number, `${PUNCTUATION}[\\r\\n]*`, LINES)];
    case "qwen35": {
      const punctuation = " ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*";
      return [anyOf(CONTRACTION, `${PREFIX}[\\p{L}\\p{M}]+`, number, punctuation, LINES)];
    }
    case "deepseek3":
      return [
        isolate(number),
        isolate("[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+"),
        anyOf(...DEEPSEEK_WORDS),
      ];
    case "gpt2":
      return [anyOf("'s|'t|'re|'ve|'m|'ll|'d", " ?\\p{L}+", " ?\\p{N}+", PUNCTUATION, SPACES)];
    case "whitespace":
      return [{ ...isolate("\\s+"), behavior: "Removed" }];
  }
}

function casedSplit(suffix: string, number: string): Split {
  const words = [`${PREFIX}${UPPER}*${LOWER}+${suffix}`, `${PREFIX}${UPPER}+${LOWER}*${suffix}`];
  return anyOf(...words, number, `${PUNCTUATION}[\\r\\n/]*`, LINES);
}

function anyOf(...alternatives: string[]): Split {
  return isolate(alternatives.join("|"));
}

export function splitsOf({ pattern, regex, splits }: Splitting): readonly Split[] {
  if (splits) return splits;
  if (pattern) return patternSplits(pattern);
  return regex ? [isolate(regex)] : [];
}

/** A pattern, with the number of digits that it groups. */
export interface BuiltIn {
  pattern: PatternName;
  digits: Digits | undefined;
}

/** The built-in pattern that a sequence of splits spells, in any of its published spellings. */
export function builtInOf(splits: readonly Split[]): BuiltIn | undefined {
  const key = keyOf(splits);
  // The defaults come first, since cl100k with single digits is qwen2.
  const candidates = PATTERN_NAMES.map((pattern) => ({
    pattern,
    digits: DEFAULT_DIGITS[pattern],
  })).concat(
    PATTERN_NAMES.filter((pattern) => pattern in DEFAULT_DIGITS).flatMap((pattern) =>
      ([1, 2, 3] as const).map((digits) => ({ pattern, digits })),
    ),
  );
  return candidates.find((builtIn) => spellingsOf(builtIn).map(keyOf).includes(key));
}

/** Whether two sequences are the same, or two spellings of one pattern. */
export function areSameSplits(a: readonly Split[], b: readonly Split[]): boolean {
  const [first, second] = [a, b].map((splits) => {
    const builtIn = builtInOf(splits);
    return keyOf(builtIn ? patternSplits(builtIn.pattern, builtIn.digits) : splits);
  });
  return first === second;
}

function spellingsOf({ pattern, digits = 1 }: BuiltIn): Split[][] {
  const usual = patternSplits(pattern, digits);
  if (pattern === "gpt2") {
    return [usual, [anyOf("'(?:[sdmt]|ll|ve|re)| ?\\p{L}+| ?\\p{N}+", PUNCTUATION, SPACES)]];
  }
  if (pattern !== "cl100k" && pattern !== "qwen2") return [usual];
  // minbpe and nanochat use possessive forms, which match the same text here.
  const words = `'(?i:[sdmt]|ll|ve|re)|${PREFIX}+\\p{L}+`;
  const punctuation = `${PUNCTUATION}+[\\r\\n]*`;
  return [usual, [anyOf(words, digitsRegex(digits), punctuation, "\\s*[\\r\\n]", SPACES)]];
}

/** Some files hold line ends themselves where others escape them. */
function keyOf(splits: readonly Split[]): string {
  return JSON.stringify(
    splits.map(({ regex, behavior, invert, standIns }) => [
      regex.replaceAll("\r", "\\r").replaceAll("\n", "\\n"),
      behavior,
      invert,
      standIns,
    ]),
  );
}
