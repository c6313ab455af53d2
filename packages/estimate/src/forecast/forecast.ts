import { formatPercent, type LearningSize } from "@pairmill/core/internal";
import type { ResumableRun } from "@pairmill/stream/internal";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import type { MemoryFit } from "./fit.ts";
import { atEachBound, type Bound, type Interval, rounded } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { countingPeak, learningPeak, learningSize } from "./memory.ts";
import { forecastPasses, type Passes } from "./passes.ts";
import { forecastSizes, type PlannedRun } from "./sizes.ts";
import { countsFileBytes } from "./tables.ts";
import { forecastTime, timeLearner } from "./time.ts";
import { unseenFraction } from "./totals.ts";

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
  /** The passes that learning makes over the distinct words. None if they fit in memory. */
  passes: Interval;
  /** With an empty checkpoint, at the speeds that this machine showed on the sample. */
  seconds: Interval;
  countingSeconds: Interval;
  learningSeconds: Interval;
  /** The machines that have something to count. */
  machines: number;
  /** The counting threads of each machine. */
  threads: number;
  /** Whether the distinct words fit the memory budget, and what to do if not. */
  fit: MemoryFit;
}

/** `startSeconds` is what the run spends before it counts. */
export async function forecast(
  planned: PlannedRun,
  run: ResumableRun,
  startSeconds: number,
): Promise<Estimate> {
  const { settings } = planned;
  const { layout, sample, vocabulary, tables, documents, fit } = await forecastSizes(planned, run);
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
  const passesAt = (bound: Bound): Passes | undefined =>
    fit.neededBytes[bound] > fit.memoryBytes && fit.leastBytes.low <= fit.memoryBytes
      ? forecastPasses(sizeAt(bound), fit.memoryBytes, bound)
      : undefined;
  const learning = whole((bound) => {
    const inMemory = learningPeak(layout, sizeAt(bound), bound);
    return Math.min(inMemory, passesAt(bound)?.peakBytes ?? inMemory);
  });

  const time = forecastTime({ ...sample, ...rates, startSeconds }, layout, (bound) => ({
    textBytes: textBytes[bound],
    tableWords: tables[bound].words.distinctWords,
    givenWords: sample.given.words,
    learning: sizeAt(bound),
    passes: passesAt(bound)?.count,
  }));
  return {
    probedBytes: sample.probedBytes,
    storedBytes: sample.storedBytes,
    isExact: sample.isExact,
    notes: notesOn(sample, layout, planned),
    bytes: whole((bound) => (plainBytes(planned) ?? textBytes[bound]) + sample.given.bytes),
    documents: whole((bound) => documents[bound] + sample.given.documents),
    distinctWords: whole((bound) => vocabulary.all(bound).distinctWords),
    distinctCharacters: whole((bound) => vocabulary.characters(bound)),
    peakMemoryBytes: whole((bound) => Math.max(counting[bound], learning[bound])),
    countingMemoryBytes: counting,
    learningMemoryBytes: learning,
    diskBytes: whole(
      (bound) => countsFileBytes(tables[bound].words) + (passesAt(bound)?.diskBytes ?? 0),
    ),
    passes: whole((bound) => passesAt(bound)?.count ?? 0),
    ...time,
    machines: layout.machines,
    threads: layout.threads,
    fit,
  };
}

/** Where nothing is decoded or dropped, the text is the files, and needs no sample. */
function plainBytes({ job: { steps, reading }, plan: { files } }: PlannedRun): number | undefined {
  const keepsAll = steps === null && reading.separator === null && reading.onError === "fail";
  if (!keepsAll || files.some((file) => file.format !== "text" || file.length === null))
    return undefined;
  return sumOf([...files], ({ size, details }) => size - (details?.bomBytes ?? 0));
}

function notesOn(sample: Sample, { machines }: Layout, planned: PlannedRun): string[] {
  const unseen = unseenFraction(sample);
  const wanted = Math.min(planned.probe.bytes, sample.storedBytes);
  const read = sumOf(sample.readings, ({ storedBytes }) => storedBytes);
  return [
    unseen > 0 &&
      `${formatPercent(unseen)} of the corpus could not be sampled, because compressed files are read only from their start. The ranges are wider, and may be wrong if the rest is another kind of text`,
    !sample.isExact &&
      read < wanted / 2 &&
      "The sample was cut short to save time; `probeSize` sets a size that is read however long it takes",
    Boolean(planned.settings.learning.superwords) &&
      "The passes for `superwords` are in the budget that is needed, and in no other figure. They make the run three to eight times as long",
    machines < planned.machines &&
      `The corpus has work for only ${machines} of the ${planned.machines} machines`,
  ].filter((note) => note !== false);
}
