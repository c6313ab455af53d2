import { PairmillError } from "../error.ts";
import { formatBytes, formatPercent } from "../format.ts";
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

/** The next run may hold a little more than this one when it starts to learn. */
const MARGIN_BYTES = 16 * 2 ** 20;

export function tooLargeToLearn(
  groups: readonly Group[],
  neededBytes: number,
  budget: LearningBudget,
): PairmillError {
  const fit = minWordCountToFit(groups, {
    ...budget,
    limitBytes: budget.limitBytes - MARGIN_BYTES,
  });
  const fewer =
    fit &&
    `, or \`minWordCount: ${fit.minWordCount}\`, which drops ${formatPercent(fit.droppedShare)} of the text`;
  const needed = Math.ceil((neededBytes + MARGIN_BYTES) / 2 ** 20);
  return new PairmillError(
    "OUT_OF_MEMORY",
    `learning needs about ${formatBytes(neededBytes)} of memory, and the budget is ${formatBytes(budget.limitBytes)}`,
    { hint: `pass \`memory: ${needed * 2 ** 20}\`${fewer ?? ""}` },
  );
}
