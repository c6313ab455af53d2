// How a tokenizer with superwords splits text: around digits, runs of punctuation and runs of spaces.
import { pipelineOfSplits, storedPipeline, textPipelineOf } from "../../pipeline/pipeline.ts";
import { stagesOf } from "../../pipeline/stages.ts";
import { builtInOf, digitsRegex } from "../../words/patterns.ts";
import type { WordSettings } from "../../words/settings.ts";
import { isolate, type Split } from "../../words/splits.ts";

/** Text between its matches is a word too. Digits are grouped as the first words had them. */
function longSplit(first: WordSettings): Split {
  const digits = builtInOf(stagesOf(textPipelineOf(first)).splits)?.digits ?? 3;
  return isolate(String.raw`${digitsRegex(digits)}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)`);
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
