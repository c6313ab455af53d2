import { PairmillError } from "@pairmill/core";
import type { LearningSize } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import type { CountsFile } from "../counts/info.ts";
import { bytesOf } from "../counts/merge-groups.ts";
import { learningPeakBytes } from "../run/memory.ts";
import type { Resources } from "../run/resources.ts";
import type { ResumableRun } from "../run/run.ts";
import { learningThreads } from "./remote-threads.ts";

export type Tokens = Pick<LearningSize, "vocabSize" | "startTokens">;

/** An upper bound: it assumes that the files have no word in common. */
export function sizeOfFiles(
  files: readonly CountsFile[],
): Pick<LearningSize, "distinctWords" | "wordBytes"> {
  const distinctWords = files.reduce((sum, file) => sum + file.distinctWords, 0);
  // A word's length and its count take a byte each, at least.
  return { distinctWords, wordBytes: bytesOf(files) - 2 * distinctWords };
}

/** The most threads that are worth having, and beside which the words fit. 0 if they do not fit. */
export function threadsThatFit(
  files: readonly CountsFile[],
  peakOn: (threads: number) => number,
  { threads: most, shardSize, memory }: Resources,
): number {
  let threads = learningThreads(most, bytesOf(files), shardSize);
  while (threads > 0 && peakOn(threads) > memory) threads--;
  return threads;
}

/** The threads that learn from the counts at once, this one included. 0 if they may not fit. */
export function planLearning({ files }: Counted, tokens: Tokens, resources: Resources): number {
  const baseBytes = process.memoryUsage.rss();
  const size = { ...sizeOfFiles(files), ...tokens };
  const peakOn = (threads: number): number => learningPeakBytes(baseBytes, { ...size, threads });
  return threadsThatFit(files, peakOn, resources);
}

/** Adds to a refusal to learn whether the next try has to count again. */
export function withCountsNote(error: unknown, { key }: Counted, run: ResumableRun): unknown {
  if (!(error instanceof PairmillError) || error.code !== "OUT_OF_MEMORY") return error;
  const fate =
    run.checkpoint && key !== null
      ? "the counts are saved, and will be reused"
      : "this run keeps no counts of its own; `pairmill count` writes a file to train from";
  return new PairmillError(error.code, `${error.message}\n  ${fate}`, {
    hint: error.hint,
    cause: error.cause,
  });
}
