// What learning costs when the distinct words do not fit in memory. The factors are from runs on
// prose, on random words and on text without spaces.
import type { LearningSize } from "@pairmill/core/internal";
import type { Bound, Interval } from "./interval.ts";
import { countsFileBytes } from "./tables.ts";

/** The passes for each doubling of the vocabulary. */
const PASSES_PER_DOUBLING: Interval = { low: 1, expected: 2, high: 4 };
/** The peak, as a fraction of the budget. */
const BUDGET_USED: Interval = { low: 0.6, expected: 0.8, high: 1 };
/** The words in token ids and the spilled counts of a pass, as a multiple of the words' counts. */
const DISK_COPIES: Interval = { low: 1.5, expected: 2.5, high: 4 };

/** The time of a pass, as a fraction of the time that learning in memory spends on the words. */
export const PASS_COST = 1 / 3;

/** What the passes add to a run, and the peak that they hold learning to. */
export interface Passes {
  count: number;
  peakBytes: number;
  diskBytes: number;
}

export function forecastPasses(size: LearningSize, memoryBytes: number, bound: Bound): Passes {
  const tokens = Math.min(size.vocabSize, size.startTokens + size.wordBytes);
  const doublings = Math.max(1, Math.log2(tokens / size.startTokens));
  return {
    count: Math.ceil(PASSES_PER_DOUBLING[bound] * doublings),
    peakBytes: BUDGET_USED[bound] * memoryBytes,
    diskBytes: DISK_COPIES[bound] * countsFileBytes(size),
  };
}
