import { PATTERN_REGEX, type PatternName } from "../words/patterns.ts";

/** Spellings that both Hugging Face and tiktoken read as one of the built-in patterns. */
const SPELLINGS: [PatternName, string][] = [
  ...(Object.entries(PATTERN_REGEX) as [PatternName, string][]),
  ["gpt2", String.raw`'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`],
  [
    "cl100k",
    String.raw`'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+`,
  ],
];

/** The built-in pattern that a regex spells, which then runs on the scanner. */
export function patternSpelledBy(regex: string): PatternName | null {
  // Some files hold line ends themselves where others escape them.
  const escaped = regex.replaceAll("\r", "\\r").replaceAll("\n", "\\n");
  return SPELLINGS.find(([, spelling]) => spelling === escaped)?.[0] ?? null;
}
