import { PairmillError } from "@pairmill/core";
import type { LearningBudget, TrainSettings } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import { learningPeakBytes } from "../run/memory.ts";
import type { ResumableRun } from "../run/run.ts";
import { learningThreads } from "./remote-threads.ts";

/**
 * The threads to learn on, and the budget that they leave. A thread is added only if the words are
 * sure to fit beside it, so that a run is never refused for the sake of its speed.
 */
export function planLearning(
  { files }: Counted,
  countsBytes: number,
  { words, learning: { vocabSize, baseSize } }: TrainSettings,
  run: ResumableRun,
): { threads: number; budget: LearningBudget } {
  const baseBytes = process.memoryUsage.rss();
  const startTokens = baseSize ?? words.specials.length + 256;
  const peakOn = (threads: number, distinctWords: number, wordBytes: number): number =>
    learningPeakBytes(baseBytes, { distinctWords, wordBytes, vocabSize, startTokens, threads });
  // As if no two files had a word in common.
  const mostWords = files.reduce((sum, file) => sum + file.distinctWords, 0);
  const mostBytes = files.reduce((sum, file) => sum + file.blockBytes - 2 * file.distinctWords, 0);
  let threads = learningThreads(run.resources.threads, countsBytes, run.resources.shardSize);
  while (threads > 1 && peakOn(threads, mostWords, mostBytes) > run.resources.memory) threads--;
  const peakBytes: LearningBudget["peakBytes"] = (...size) => peakOn(threads, ...size);
  return { threads, budget: { limitBytes: run.resources.memory, peakBytes } };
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
