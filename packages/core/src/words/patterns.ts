export const PATTERN_NAMES = ["o200k", "cl100k", "qwen2", "gpt2", "whitespace"] as const;

/** A built-in way of splitting text into words. */
export type PatternName = "o200k" | "cl100k" | "qwen2" | "gpt2" | "whitespace";

const CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const PREFIX = "[^\\r\\n\\p{L}\\p{N}]?";
const UPPER = "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]";
const LOWER = "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]";
const PUNCTUATION = " ?[^\\s\\p{L}\\p{N}]+";
const SPACES = "\\s+(?!\\S)|\\s+";

/** The regexes that exported tokenizers hold. Hugging Face misreads the possessive ones of tiktoken. */
export const PATTERN_REGEX: Record<Exclude<PatternName, "whitespace">, string> = {
  o200k: `${PREFIX}${UPPER}*${LOWER}+${CONTRACTION}?|${PREFIX}${UPPER}+${LOWER}*${CONTRACTION}?|\\p{N}{1,3}|${PUNCTUATION}[\\r\\n/]*|\\s*[\\r\\n]+|${SPACES}`,
  cl100k: `${CONTRACTION}|${PREFIX}\\p{L}+|\\p{N}{1,3}|${PUNCTUATION}[\\r\\n]*|\\s*[\\r\\n]+|${SPACES}`,
  qwen2: `${CONTRACTION}|${PREFIX}\\p{L}+|\\p{N}|${PUNCTUATION}[\\r\\n]*|\\s*[\\r\\n]+|${SPACES}`,
  gpt2: `'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+|${PUNCTUATION}|${SPACES}`,
};

/** Makes each document one word. */
export const WHOLE_TEXT_REGEX = "[\\s\\S]+";
