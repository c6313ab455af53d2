import type { Group } from "./histogram.ts";

/** A limit on the memory of the whole process while it learns. */
export interface LearningBudget {
  limitBytes: number;
  /** The process's peak memory if it learns from this many distinct words, of this total length. */
  peakBytes(distinctWords: number, wordBytes: number): number;
}

/** The lowest `minWordCount` at which these words fit, and the share of the text that it drops. */
export function minWordCountToFit(
  groups: readonly Group[],
  budget: LearningBudget,
): { minWordCount: number; droppedShare: number } | undefined {
  let words = groups.reduce((sum, group) => sum + group.words, 0);
  let bytes = groups.reduce((sum, group) => sum + group.bytes, 0);
  const text = groups.reduce((sum, group) => sum + group.bytes * group.count, 0);
  let minWordCount = 1;
  let dropped = 0;
  for (const group of groups) {
    if (budget.peakBytes(words, bytes) <= budget.limitBytes)
      return { minWordCount, droppedShare: dropped / text };
    minWordCount = group.count + 1;
    words -= group.words;
    bytes -= group.bytes;
    dropped += group.bytes * group.count;
  }
  return undefined;
}
