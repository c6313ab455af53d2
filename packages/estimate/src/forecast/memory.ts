import {
  type LearningSize,
  learningBytes,
  startSize,
  type TrainSettings,
} from "@pairmill/core/internal";
import {
  learningPeakBytes,
  learningThreads,
  MAIN_GROWTH_BYTES,
  type ResumableRun,
  THREAD_BYTES,
} from "@pairmill/stream/internal";
import type { Bound, Interval } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { countsFileBytes, type Tables } from "./tables.ts";
import type { Words } from "./vocabulary.ts";

// The budget counts the most that everything can take. A run uses this share of what it sets aside
// for heaps and buffers, and this share of the room that the learner's structures are given.
const ALLOWANCE_USED: Interval = { low: 0.25, expected: 0.625, high: 1 };
const ROOM_USED: Interval = { low: 0.8, expected: 0.9, high: 1 };

export function countingPeak(layout: Layout, tables: Tables, bound: Bound): number {
  const { baseBytes, threads, hasWorkers, isDealt, readerBytes } = layout;
  const workers = hasWorkers ? threads * THREAD_BYTES : 0;
  const allowances = MAIN_GROWTH_BYTES + workers + (isDealt ? 1 : threads) * readerBytes;
  return baseBytes + tables.memoryBytes + ALLOWANCE_USED[bound] * allowances;
}

/** `tabled` is what the counts files hold, a word once for each file that has it. */
export function learningSize(
  words: Words,
  tabled: Words,
  settings: TrainSettings,
  run: ResumableRun,
): LearningSize {
  const countsBytes = Math.max(countsFileBytes(words), countsFileBytes(tabled));
  return {
    ...words,
    vocabSize: settings.learning.vocabSize,
    startTokens: startSize(settings, null),
    threads: learningThreads(run.resources.threads, countsBytes, run.resources.shardSize),
  };
}

export function learningPeak({ baseBytes }: Layout, size: LearningSize, bound: Bound): number {
  const structures = learningBytes(size);
  const allowances = learningPeakBytes(0, size) - structures;
  return baseBytes + ROOM_USED[bound] * structures + ALLOWANCE_USED[bound] * allowances;
}

/** The least `--memory` that a run accepts. Counting leaves the main thread larger than it was. */
export function neededMemory(layout: Layout, size: LearningSize, bound: Bound): number {
  const baseBytes = layout.baseBytes + ALLOWANCE_USED[bound] * MAIN_GROWTH_BYTES;
  return Math.max(layout.shortOf ?? 0, learningPeakBytes(baseBytes, size));
}
