import {
  type LearningSize,
  learningBytes,
  startSize,
  type TrainSettings,
} from "@pairmill/core/internal";
import {
  learningPeakBytes,
  learningThreads,
  leastPassMemory,
  type ResumableRun,
} from "@pairmill/stream/internal";
import type { Bound, Interval } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { countsFileBytes, type Tables } from "./tables.ts";
import type { Words } from "./vocabulary.ts";

// The budget reserves for the worst case. A run typically uses these fractions of what is reserved
// for heaps and buffers, and of what is reserved for the learner's data structures.
const OVERHEAD_USED: Interval = { low: 0.25, expected: 0.625, high: 1 };
const STRUCTURES_USED: Interval = { low: 0.8, expected: 0.9, high: 1 };
/** A run starts to count from a larger process than it planned in, above all if it took a sample. */
const START_DRIFT: Interval = { low: 0, expected: 0, high: 16 * 2 ** 20 };

export function countingPeak(layout: Layout, tables: Tables, bound: Bound): number {
  const { mainBytes, threadsBytes } = layout.reserved;
  return layout.baseBytes + tables.memoryBytes + OVERHEAD_USED[bound] * (mainBytes + threadsBytes);
}

/** `summed` is the total over the counts files, in which a word may recur. */
export function learningSize(
  words: Words,
  summed: Words,
  settings: TrainSettings,
  run: ResumableRun,
): LearningSize {
  const countsBytes = Math.max(countsFileBytes(words), countsFileBytes(summed));
  return {
    ...words,
    vocabSize: settings.learning.vocabSize,
    startTokens: startSize(settings, null),
    threads: learningThreads(run.resources.threads, countsBytes, run.resources.shardSize),
  };
}

export function learningPeak({ baseBytes }: Layout, size: LearningSize, bound: Bound): number {
  const structures = learningBytes(size);
  const overhead = learningPeakBytes(0, size) - structures;
  return baseBytes + STRUCTURES_USED[bound] * structures + OVERHEAD_USED[bound] * overhead;
}

/** Counting leaves the main thread larger than it was. */
function bytesAfterCounting({ baseBytes, reserved }: Layout, bound: Bound): number {
  return baseBytes + OVERHEAD_USED[bound] * reserved.mainBytes;
}

function leastToCount({ minMemory }: Layout, bound: Bound): number {
  return minMemory + START_DRIFT[bound];
}

/** The smallest budget in which a run learns without passes. */
export function neededMemory(layout: Layout, size: LearningSize, bound: Bound): number {
  const peakBytes = learningPeakBytes(bytesAfterCounting(layout, bound), { ...size, threads: 1 });
  return Math.max(leastToCount(layout, bound), peakBytes);
}

/** The smallest budget that a run accepts. */
export function leastMemory(layout: Layout, size: LearningSize, bound: Bound): number {
  const inPasses = leastPassMemory(bytesAfterCounting(layout, bound), size);
  return Math.min(
    neededMemory(layout, size, bound),
    Math.max(leastToCount(layout, bound), inPasses),
  );
}
