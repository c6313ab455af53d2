import { availableParallelism } from "node:os";
import {
  addCounts,
  CountHistogram,
  type LearningSize,
  learn,
  startSize,
  type TrainSettings,
} from "@pairmill/core/internal";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import type { Layout } from "./layout.ts";
import type { Tables } from "./tables.ts";

/** Enough merges to get past the costly ones, which touch much of the text. */
const TRIAL_MERGES = 2 ** 15;
const TRIAL_LIMIT_MS = 2000;
/** The share of the merges, at the end, that is taken to cost the same for any number of words. */
const LATE_SHARE = 1 / 4;

/** What this machine took over the sample, in seconds. */
export interface Rates {
  /** For each distinct word of a table: adding it to those of the other tables. */
  load: number;
  /** For each byte of the distinct words, and for each merge. */
  layOutAndMerge: number;
  merge: number;
}

/** Times the real learner on the sample's words. */
export async function timeLearner(
  { kept }: Sample,
  settings: TrainSettings,
  signal?: AbortSignal,
): Promise<Rates> {
  const loadStartMs = performance.now();
  const profile = new CountHistogram();
  for await (const block of addCounts([kept, kept])) profile.add(block);
  const load = (performance.now() - loadStartMs) / 1000 / (2 * profile.distinctWords);

  const startTokens = startSize(settings, null);
  const learning: TrainSettings["learning"] = {
    ...settings.learning,
    vocabSize: Math.min(settings.learning.vocabSize, TRIAL_MERGES) + startTokens,
    alphabet: "bytes",
    minFrequency: 1,
    minWordCount: 1,
  };
  const marks: { merges: number; ms: number }[] = [];
  const limit = new AbortController();
  const onMerges = ({ merges }: { merges: readonly number[] }): void => {
    signal?.throwIfAborted();
    marks.push({ merges: merges.length / 2, ms: performance.now() });
    if (merges.length > 0 && performance.now() - marks[0].ms > TRIAL_LIMIT_MS) limit.abort();
  };
  await learn(kept, { ...settings, learning }, { onMerges, signal: limit.signal }).catch(
    (error) => {
      if (error !== limit.signal.reason) throw error;
    },
  );

  const [first, last] = [marks[0], marks[marks.length - 1]];
  const late = marks.findLast(({ merges }) => merges <= (1 - LATE_SHARE) * last.merges) ?? first;
  const mergeMs = (last.ms - late.ms) / Math.max(1, last.merges - late.merges);
  const wordsMs = Math.max(0, last.ms - first.ms - mergeMs * last.merges);
  return { load, layOutAndMerge: wordsMs / 1000 / profile.keptBytes, merge: mergeMs / 1000 };
}

const coresFor = (threads: number): number => Math.min(threads, availableParallelism());

/** The time to read and count the text, without saving the tables. */
export function readingSeconds(sample: Sample, layout: Layout, textBytes: number): number {
  const timedBytes = Math.max(
    1,
    sumOf(sample.timed, ({ storedBytes }) => storedBytes),
  );
  const read = (sample.storedBytes * sumOf(sample.timed, ({ seconds }) => seconds)) / timedBytes;
  const shared = (read + textBytes * sample.countSeconds) / coresFor(layout.threads);
  return Math.max(layout.isDealt ? read : 0, shared / layout.machines);
}

export function savingSeconds(sample: Sample, layout: Layout, { words }: Tables): number {
  return (words.distinctWords * sample.sortSeconds) / coresFor(layout.threads) / layout.machines;
}

export function learningSeconds(rates: Rates, size: LearningSize, tabledWords: number): number {
  const merges = Math.min(size.vocabSize - size.startTokens, size.wordBytes);
  const words = (rates.layOutAndMerge * size.wordBytes) / coresFor(size.threads);
  return rates.load * tabledWords + words + rates.merge * Math.max(0, merges);
}
