// tiktoken's `pat_str`, whose dialect is not quite Hugging Face's.
import { parse } from "oniguruma-parser/parser";
import { invalidOption, oneOf } from "../option.ts";
import { compileRegex } from "../regex/compile.ts";
import { canBeEmpty } from "../regex/quirks.ts";
import type { Model } from "../tokenizer/model.ts";
import { PATTERN_NAMES, type PatternName, patternSplits } from "../words/patterns.ts";
import type { WordSettings } from "../words/settings.ts";
import { quote, unsupported } from "./fields.ts";
import { patternSpelledBy } from "./spellings.ts";

type PatternOrRegex = Pick<WordSettings, "pattern" | "regex">;

/** The spellings that tiktoken itself ships, which Hugging Face would misread. */
const OWN_SPELLINGS: ReadonlyMap<string, PatternName> = new Map([
  [
    String.raw`'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s`,
    "gpt2",
  ],
  [
    String.raw`'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s`,
    "cl100k",
  ],
]);

export function readPattern(
  { pattern, regex: given }: { pattern?: PatternName; regex?: string | readonly string[] },
  tokens: Model["tokens"],
): PatternOrRegex {
  const [regex, another]: (string | undefined)[] = [given ?? []].flat();
  if (another !== undefined) {
    throw invalidOption("a .tiktoken file has only one regex", "give its pat_str", "regex");
  }
  if ((pattern === undefined) === (regex === undefined)) {
    throw invalidOption(
      "a .tiktoken file needs either a pattern or a regex",
      'give the one that it was trained with, such as `pattern: "o200k"`',
    );
  }
  if (regex === undefined) {
    return { pattern: oneOf("pattern", pattern as string, PATTERN_NAMES), regex: null };
  }
  // tiktoken's cl100k keeps "\n " whole at the end of the text, which only such a token can show.
  const known = OWN_SPELLINGS.get(regex);
  if (known === "gpt2" || (known && !tokens.some((token) => /[Ċč][Ġĉ]+$/.test(token ?? "")))) {
    return { pattern: known, regex: null };
  }
  const difference = dialectDifferences(regex).at(0);
  if (difference === undefined) return wordsBy(regex);
  throw unsupported(
    `${quote(difference)} in a tiktoken pattern`,
    "Hugging Face reads it differently; spell the pattern without it",
  );
}

/** Refuses a regex that cannot be run exactly now, rather than at the first `encode`. */
function wordsBy(regex: string): PatternOrRegex {
  const pattern = patternSpelledBy(regex);
  if (pattern) return { pattern, regex: null };
  // Without what `writePattern` adds, it gives the same words and runs in the kernel.
  const own = regex.slice(0, (regex.length - withGaps("").length) / 2);
  const plain = regex === withGaps(own) && !obstacleInRegex(own) ? own : regex;
  compileRegex(plain);
  return { pattern: null, regex: plain };
}

export function writePattern({ pattern, regex }: PatternOrRegex): string {
  return pattern ? patternSplits(pattern)[0].regex : withGaps(regex as string);
}

/** tiktoken drops the text between matches, so that has to match too. */
function withGaps(regex: string): string {
  return `${regex}|(?:(?!${regex})[\\s\\S])+`;
}

export function obstacleInRegex(regex: string): string | undefined {
  const difference = dialectDifferences(regex).at(0);
  if (difference) return `${quote(difference)} in the regex, which tiktoken reads differently`;
  const matchesNothing = parse(regex).body.some(({ body }) => body.every(canBeEmpty));
  return matchesNothing ? "a regex that can match the empty string" : undefined;
}

/** An escape, the opening of a class, a repeated count, a group's flags, or any one character. */
const REGEX_PARTS = /\\[pPx]\{[^}]*\}|\\.|\[[\^:]|\}\+|\(\?[a-z]*[a-hj-z]|\(\?i\)|./gs;

/** Whether it has a form such as `a{1,3}+`, which is possessive only in tiktoken. */
export function hasRepeatedCount(regex: string): boolean {
  return dialectDifferences(regex).includes("}+") && /\{[\d,]+\}\+/.test(regex);
}

/** The constructs that the two dialects read differently. */
function dialectDifferences(regex: string): string[] {
  let classDepth = 0;
  return (regex.match(REGEX_PARTS) ?? []).filter((part) => {
    if (part === "[" || part === "[^") classDepth++;
    else if (part === "]" && classDepth > 0) classDepth--;
    if (/^(\\[wWbBZ<>]|\[:)$/.test(part)) return true;
    return classDepth === 0 && /^([$^]|\}\+|\(\?.+)$/.test(part);
  });
}
