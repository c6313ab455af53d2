// How a tokenizer with superwords splits text: around digits, runs of punctuation and runs of spaces.
import { pipelineOfSplits, storedPipeline, textPipelineOf } from "../../pipeline/pipeline.ts";
import { stagesOf } from "../../pipeline/stages.ts";
import { encodeUtf8 } from "../../unicode/utf8.ts";
import { type Digits, digitsRegex } from "../../words/patterns.ts";
import { createRegexSplitter } from "../../words/regex.ts";
import type { WordSettings } from "../../words/settings.ts";
import { isolate, type Split } from "../../words/splits.ts";

/** Text between its matches is a word too. */
function longSplit(first: WordSettings): Split {
  const digits = digitsRegex(digitsPerWord(first));
  return isolate(String.raw`${digits}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)`);
}

/** The most digits that the first words hold, up to three. A user's regex shows it only when it runs. */
function digitsPerWord(first: WordSettings): Digits {
  const split = createRegexSplitter(stagesOf(textPipelineOf(first)).splits);
  const { ends } = split({ bytes: encodeUtf8("123456"), ends: Uint32Array.of(6) });
  const longest = Math.max(...ends.map((end, index) => end - (ends[index - 1] ?? 0)));
  return Math.min(longest, 3) as Digits;
}

/** The word settings of the finished tokenizer, given those of its first merges. */
export function longWords(first: WordSettings): WordSettings {
  return withSplits(first, [longSplit(first)]);
}

/**
 * As `longWords`, with words also ended at line feeds, so that threads can share a document. That
 * changes no merge: no superword spans such a place, and `tokens` (one character for each byte)
 * says where an earlier token may.
 */
export function longWordsByLine(first: WordSettings, tokens: readonly string[]): WordSettings {
  const joined = new Set([0x0a, 0x0d]);
  for (const token of tokens) {
    for (const [, next] of token.matchAll(/\n(?=(.))/gs)) joined.add(next.charCodeAt(0));
  }
  const chars = [...joined].sort((a, b) => a - b).map(charsStartingWith);
  const lines = isolate(String.raw`\n(?![${chars.join("")}])`);
  return withSplits(first, [longSplit(first), { ...lines, behavior: "MergedWithPrevious" }]);
}

function withSplits({ pipeline, ...first }: WordSettings, splits: Split[]): WordSettings {
  // Only several regexes make a pipeline here, whose normalizer is then one normal form at most.
  const form = pipeline?.normalizer?.type.toLowerCase() as WordSettings["normalize"] | undefined;
  return { ...first, ...storedPipeline(pipelineOfSplits(splits, form ?? first.normalize)) };
}

/** The characters whose UTF-8 starts with this byte, as a range of a regex's class. */
function charsStartingWith(byte: number): string {
  const hex = (codePoint: number): string => `\\x{${codePoint.toString(16).padStart(4, "0")}}`;
  if (byte < 0x80) return hex(byte);
  const tail = Math.clz32(~byte << 24) - 1;
  const first = (byte & (0x3f >> tail)) << (6 * tail);
  const last = Math.min(first + 64 ** tail - 1, byte === 0xed ? 0xd7ff : 0x10ffff);
  return `${hex(Math.max(first, [0x80, 0x800, 0x10000][tail - 1]))}-${hex(last)}`;
}
