import { PairmillError } from "@pairmill/core";
import { formatBytes } from "@pairmill/core/internal";
import { isPipe, type ResumableRun, showLocation, sumGiven } from "@pairmill/stream/internal";
import type { Layout } from "../forecast/layout.ts";
import type { PlannedRun } from "../forecast/sizes.ts";
import { sumOf } from "../sum-of.ts";
import { FOLDS } from "./folds.ts";
import { isReadInBlocks, type Part, pickSample } from "./pick.ts";
import { type Reading, readParts } from "./read-parts.ts";
import { SampleCounter, type SampleCounts } from "./sample-counter.ts";

/** Small blocks are slow to read, so reading is timed on some longer parts, with this fraction. */
const TIMED = { fraction: 1 / 32, parts: 8, minBytes: 2 ** 16 };

export interface Probe {
  /** The stored bytes to read. */
  bytes: number;
  seed: number;
  /** Reading stops after this long. */
  limitMs: number;
}

export interface Sample extends SampleCounts {
  readings: Reading[];
  /** The time that one thread would take to read the whole corpus. */
  readSeconds: number;
  /** Stored bytes: those that were read, and all there are. */
  probedBytes: number;
  storedBytes: number;
  /** Whether all the text was counted. */
  isExact: boolean;
  /** What the counts files among the inputs say that they cover. */
  given: { bytes: number; documents: number; words: number };
}

export async function takeSample(
  { job, plan, given, probe }: PlannedRun,
  { tables, needs }: Layout,
  run: ResumableRun,
): Promise<Sample> {
  const files = [...plan.files];
  const counter = new SampleCounter(job.words, Math.min(FOLDS, tables), run.resources.mostMemory);
  const context = { job, files, needs, run, limitMs: probe.limitMs };
  const total = sumOf(files, ({ size }) => size);
  const isSmall = total <= probe.bytes;
  const hasBlocks = !isSmall && files.some(isReadInBlocks);
  const timedBytes = hasBlocks ? Math.floor(probe.bytes * TIMED.fraction) : 0;
  let parts = pickSample(files, probe.bytes - timedBytes, probe.seed, true);
  let readings = await readParts(parts, { ...context, counter });
  let timed: Reading[] = [];
  if (hasBlocks && counter.bytes === 0) {
    // No document starts in any block: they are few and long, and cannot be cut.
    parts = pickSample(files, probe.bytes, probe.seed, false);
    readings = await readParts(parts, { ...context, counter });
  } else if (hasBlocks) {
    const limitMs = 4 * TIMED.fraction * probe.limitMs;
    timed = await readParts(lengthened(readings, timedBytes), { ...context, limitMs });
  }
  const isExact = isSmall && parts.every((_, index) => readings[index]?.isWhole);
  const pipe = files.find(isPipe);
  if (pipe && !isExact) throw pipeTooLong(pipe.location, probe.bytes);

  const { files: givenFiles, counts } = await sumGiven(given, run);
  const words = sumOf(givenFiles, (file) => file.distinctWords);
  // The end of an excerpt is not next to its start.
  const deep = readings.filter(({ part }) => part.fold === null && part.bytes < part.file.size);
  const isCyclic = 2 * sumOf(deep, ({ bytes }) => bytes) <= counter.bytes;
  const counted = await counter.finish(counts, { givenWords: words, isCyclic }, run.signal);
  const probedBytes = sumOf([...readings, ...timed], (read) => read.storedBytes);
  if (counted.groups.length === 0) throw noWords(isExact, probedBytes);
  const storedBytes = pipe ? Math.round(probedBytes) : total;
  const isLong = ({ part }: Reading): boolean => timed.length === 0 || !isReadInBlocks(part.file);
  return {
    ...counted,
    readings,
    readSeconds: storedBytes * secondsPerByte([...timed, ...readings.filter(isLong)]),
    probedBytes: Math.round(probedBytes),
    storedBytes,
    isExact,
    given: {
      bytes: sumOf(givenFiles, (file) => file.totals.bytes),
      documents: sumOf(givenFiles, (file) => file.totals.documents),
      words,
    },
  };
}

function secondsPerByte(readings: Reading[]): number {
  const bytes = sumOf(readings, (reading) => reading.storedBytes);
  return sumOf(readings, (reading) => reading.seconds) / Math.max(1, bytes);
}

/** Longer parts, which start where some of the blocks do. */
function lengthened(readings: Reading[], totalBytes: number): Part[] {
  const count = Math.max(1, Math.min(TIMED.parts, Math.floor(totalBytes / TIMED.minBytes)));
  const blocks = readings.map(({ part }) => part).filter(({ file }) => isReadInBlocks(file));
  return blocks.slice(0, count).map(({ file, range: [start] }) => {
    const bytes = Math.min(Math.ceil((1 + totalBytes) / count), file.size - start);
    return { file, range: [start, start + bytes], bytes, weightBytes: 0, fold: null };
  });
}

function pipeTooLong(location: string, probeBytes: number): PairmillError {
  const problem = `has no size, and a sample of ${formatBytes(probeBytes)} did not reach its end`;
  return new PairmillError("UNSUPPORTED", `${showLocation(location)} ${problem}`, {
    hint: "estimate from files, or pass a `probeSize` that holds all the text",
  });
}

function noWords(isExact: boolean, probedBytes: number): PairmillError {
  const source = isExact ? "the inputs" : `a sample of ${formatBytes(probedBytes)}`;
  const check = "check the options that say how to read and choose documents";
  return new PairmillError("EMPTY_INPUT", `${source} gave no words`, {
    hint: isExact ? check : `raise \`probeSize\`, or ${check}`,
  });
}
