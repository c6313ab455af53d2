import {
  addCounts,
  CountHistogram,
  type LearningSize,
  learn,
  startSize,
  type TrainSettings,
} from "@pairmill/core/internal";
import type { Sample } from "../sample/sample.ts";
import { atEachBound, type Bound, type Interval, SIGN } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { PASS_COST } from "./passes.ts";

/** Caches, disks and other programs move a run's time by up to this factor either way. */
const TIME_MARGIN = 1.9;
/** Enough merges to get past the costly ones, which touch much of the text. */
const TRIAL_MERGES = 2 ** 15;
const TRIAL_LIMIT_MS = 2000;
/** The fraction of the merges, at the end, whose cost is assumed not to depend on the number of words. */
const LATE_FRACTION = 1 / 4;

/** The seconds that the learner took on the sample, per unit of work. */
export interface LearnerRates {
  /** To add one word of a table to those of the other tables. */
  perLoadedWord: number;
  /** To lay out one byte of the distinct words, and apply the early merges to it. */
  perWordByte: number;
  perMerge: number;
}

/** All that the forecast of counting time needs to know of the sample and the machines. */
type Timings = Pick<Sample, "readSeconds" | "countSeconds" | "sortSeconds">;
type Machines = Pick<Layout, "machines" | "threads" | "cores" | "isFannedOut">;

/** The work of a run, at one bound of the forecast. */
export interface Work {
  textBytes: number;
  /** The words of all the counting tables, and of the counts files among the inputs. */
  tableWords: number;
  givenWords: number;
  learning: LearningSize;
  passes?: number;
}

/** Times the real learner on the sample's words. */
export async function timeLearner(
  { kept }: Sample,
  settings: TrainSettings,
  signal?: AbortSignal,
): Promise<LearnerRates> {
  const loadStartMs = performance.now();
  const histogram = new CountHistogram();
  for await (const block of addCounts([kept, kept])) histogram.add(block);
  const perLoadedWord = (performance.now() - loadStartMs) / 1000 / (2 * histogram.distinctWords);

  const startTokens = startSize(settings, null);
  const learning: TrainSettings["learning"] = {
    ...settings.learning,
    vocabSize: Math.min(settings.learning.vocabSize, TRIAL_MERGES) + startTokens,
    alphabet: "bytes",
    minFrequency: 1,
    minWordCount: 1,
  };
  const timings: { merges: number; ms: number }[] = [];
  const limit = new AbortController();
  const onMerges = ({ merges }: { merges: readonly number[] }): void => {
    signal?.throwIfAborted();
    timings.push({ merges: merges.length / 2, ms: performance.now() });
    if (merges.length > 0 && performance.now() - timings[0].ms > TRIAL_LIMIT_MS) limit.abort();
  };
  await learn(kept, { ...settings, learning }, { onMerges, signal: limit.signal }).catch(
    (error) => {
      if (error !== limit.signal.reason) throw error;
    },
  );

  const [first, last] = [timings[0], timings[timings.length - 1]];
  const late =
    timings.findLast(({ merges }) => merges <= (1 - LATE_FRACTION) * last.merges) ?? first;
  const mergeMs = (last.ms - late.ms) / Math.max(1, last.merges - late.merges);
  const wordsMs = Math.max(0, last.ms - first.ms - mergeMs * last.merges);
  const perWordByte = wordsMs / 1000 / histogram.wordBytes;
  return { perLoadedWord, perWordByte, perMerge: mergeMs / 1000 };
}

/** The time to read and count the text, without saving the tables. */
export function readingSeconds(sample: Timings, layout: Machines, textBytes: number): number {
  const total = sample.readSeconds + textBytes * sample.countSeconds;
  const parallel = total / Math.min(layout.threads, layout.cores);
  return Math.max(layout.isFannedOut ? sample.readSeconds : 0, parallel) / layout.machines;
}

/** Scales what was measured on the sample to the whole run. It reads no clock. */
export function forecastTime(
  measured: Timings & LearnerRates & { startSeconds: number },
  layout: Machines,
  workAt: (bound: Bound) => Work,
): Record<"seconds" | "countingSeconds" | "learningSeconds", Interval> {
  const counters = Math.min(layout.threads, layout.cores) * layout.machines;
  const counting = ({ textBytes, tableWords }: Work): number =>
    readingSeconds(measured, layout, textBytes) + (tableWords * measured.sortSeconds) / counters;
  const learning = ({ tableWords, givenWords, learning: size, passes = 0 }: Work): number => {
    const merges = Math.max(0, Math.min(size.vocabSize - size.startTokens, size.wordBytes));
    const words = (measured.perWordByte * size.wordBytes) / Math.min(size.threads, layout.cores);
    const loading = measured.perLoadedWord * (tableWords + givenWords);
    return loading + words * (1 + passes * PASS_COST) + measured.perMerge * merges;
  };
  // The margin also covers some error in the corpus's size, so the wider of the two ranges is used.
  const range = (seconds: (work: Work) => number): Interval =>
    atEachBound((bound) => {
      const byMargin = seconds(workAt("expected")) * TIME_MARGIN ** SIGN[bound];
      return (bound === "low" ? Math.min : Math.max)(byMargin, seconds(workAt(bound)));
    });
  return {
    seconds: range((work) => measured.startSeconds + counting(work) + learning(work)),
    countingSeconds: range(counting),
    learningSeconds: range(learning),
  };
}
