import { formatPercent, type LearningSize } from "@pairmill/core/internal";
import { isOneDocument, type ResumableRun } from "@pairmill/stream/internal";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import type { MemoryFit } from "./fit.ts";
import { atEachBound, type Bound, type Interval, LEAN, rounded } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { countingPeak, learningPeak, learningSize } from "./memory.ts";
import { type Subject, survey } from "./survey.ts";
import { countsFileBytes } from "./tables.ts";
import { learningSeconds, readingSeconds, savingSeconds, timeLearner } from "./time.ts";
import { totalOf, unseenShare } from "./totals.ts";

/** Caches, disks and other programs move a run's time by up to this factor either way. */
const TIME_MARGIN = 1.9;

/** What a run is likely to find and to cost. */
export interface Estimate {
  /** The stored bytes that were read. */
  probedBytes: number;
  /** The stored bytes of the whole corpus. */
  storedBytes: number;
  /** Whether all the text was counted, so that its bytes, documents, words and characters are known. */
  isExact: boolean;
  /** What limits the forecast, such as files that could be read only from their start. */
  notes: string[];
  /** Bytes of text, after decompressing, decoding and choosing documents. */
  bytes: Interval;
  documents: Interval;
  distinctWords: Interval;
  distinctCharacters: Interval;
  /** The peak resident memory of a process. The phases do not overlap, so theirs do not add up. */
  peakMemoryBytes: Interval;
  /** The peak while counting. */
  countingMemoryBytes: Interval;
  /** The peak while learning. */
  learningMemoryBytes: Interval;
  /** The most that the counts take, in the checkpoint or the temporary folder. */
  diskBytes: Interval;
  /** From nothing saved, at the speeds that this machine showed on the sample. */
  seconds: Interval;
  countingSeconds: Interval;
  learningSeconds: Interval;
  /** The machines that have something to count. */
  machines: number;
  /** The counting threads of each machine. */
  threads: number;
  /** Whether the run fits its memory budget, and what to do if not. */
  fit: MemoryFit;
}

/** `startSeconds` is what the run spends before it counts. */
export async function forecast(
  subject: Subject,
  run: ResumableRun,
  startSeconds: number,
): Promise<Estimate> {
  const { settings } = subject;
  const { layout, sample, vocabulary, tables, fit } = await survey(subject, run);
  const rates = await timeLearner(sample, settings, run.signal);
  const { textBytes } = vocabulary;
  const whole = (figure: (bound: Bound) => number): Interval => rounded(atEachBound(figure));
  const sizeAt = (bound: Bound): LearningSize =>
    learningSize(
      vocabulary.kept(settings.learning.minWordCount, bound),
      tables[bound].words,
      settings,
      run,
    );
  const counting = whole((bound) => countingPeak(layout, tables[bound], bound));
  const learning = whole((bound) => learningPeak(layout, sizeAt(bound), bound));

  const countSeconds = (bound: Bound): number =>
    readingSeconds(sample, layout, textBytes[bound]) + savingSeconds(sample, layout, tables[bound]);
  const learnSeconds = (bound: Bound): number =>
    learningSeconds(rates, sizeAt(bound), tables[bound].words.distinctWords + sample.given.words);
  // The margin has room for some doubt about the corpus, so the wider of the two is taken.
  const timed = (seconds: (bound: Bound) => number): Interval =>
    atEachBound((bound) => {
      const byMargin = seconds("expected") * TIME_MARGIN ** LEAN[bound];
      return (bound === "low" ? Math.min : Math.max)(byMargin, seconds(bound));
    });
  const documents = documentsOf(subject, sample);
  return {
    probedBytes: sample.probedBytes,
    storedBytes: sample.storedBytes,
    isExact: sample.isExact,
    notes: notesOn(sample, layout, subject),
    bytes: whole((bound) => (plainBytes(subject) ?? textBytes[bound]) + sample.given.bytes),
    documents: whole((bound) => documents[bound] + sample.given.documents),
    distinctWords: whole((bound) => vocabulary.all(bound).distinctWords),
    distinctCharacters: whole((bound) => vocabulary.characters(bound)),
    peakMemoryBytes: whole((bound) => Math.max(counting[bound], learning[bound])),
    countingMemoryBytes: counting,
    learningMemoryBytes: learning,
    diskBytes: whole((bound) => countsFileBytes(tables[bound].words)),
    seconds: timed((bound) => startSeconds + countSeconds(bound) + learnSeconds(bound)),
    countingSeconds: timed(countSeconds),
    learningSeconds: timed(learnSeconds),
    machines: layout.machines,
    threads: layout.threads,
    fit,
  };
}

/** Where nothing is decoded or dropped, the text is the files, and needs no sample. */
function plainBytes({ job: { steps, reading }, plan: { files } }: Subject): number | undefined {
  const keepsAll = steps === null && reading.separator === null && reading.onError === "fail";
  if (!keepsAll || files.some((file) => file.format !== "text" || file.length === null))
    return undefined;
  return sumOf(files, ({ size, details }) => size - (details?.bomBytes ?? 0));
}

function documentsOf({ job, plan: { files } }: Subject, sample: Sample): Interval {
  if (sample.isExact || job.steps !== null) return totalOf(sample, (read) => read.documents);
  // Few blocks hold the end of a file, so the files that are one document each are just counted.
  const single = new Set(files.filter((file) => isOneDocument(file, job.reading)));
  const others = totalOf(sample, (read) => (single.has(read.part.file) ? 0 : read.documents));
  return atEachBound((bound) => single.size + others[bound]);
}

function notesOn(sample: Sample, { machines }: Layout, subject: Subject): string[] {
  const unseen = unseenShare(sample);
  const planned = Math.min(subject.probe.bytes, sample.storedBytes);
  const read = sumOf(sample.readings, ({ storedBytes }) => storedBytes);
  return [
    unseen > 0 &&
      `${formatPercent(unseen)} of the corpus lies beyond reach, in files that cannot be seeked. Their starts stand for it, so the ranges are wider, and miss if it is another kind of text`,
    !sample.isExact &&
      read < planned / 2 &&
      "The sample was cut short to save time; --probe-size sets a size that is read however long it takes",
    machines < subject.machines &&
      `The corpus has work for only ${machines} of the ${subject.machines} machines`,
  ].filter((note) => note !== false);
}
