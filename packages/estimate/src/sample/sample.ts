import { PairmillError } from "@pairmill/core";
import { formatBytes } from "@pairmill/core/internal";
import {
  isPipe,
  loadGiven,
  openSum,
  type ReadNeeds,
  type ResumableRun,
  showLocation,
  storedBytesOf,
  type TrainingPlan,
} from "@pairmill/stream/internal";
import { sumOf } from "../sum-of.ts";
import { isReadInBlocks, type Part, pickSample } from "./pick.ts";
import { type Reading, readParts } from "./read-parts.ts";
import { type Tallied, Tally } from "./tally.ts";

/** Small blocks are slow to read, so reading is timed on some longer parts, with this share. */
const TIMED = { share: 1 / 32, parts: 8, leastBytes: 2 ** 16 };

export interface Probe {
  /** The stored bytes to read. */
  bytes: number;
  seed: number;
  /** Reading stops after this long. */
  limitMs: number;
}

export interface Sample extends Tallied {
  readings: Reading[];
  /** The readings that show how fast the run will read. */
  timed: Reading[];
  /** Stored bytes: those that were read, and all there are. */
  probedBytes: number;
  storedBytes: number;
  /** Whether all the text was counted. */
  isExact: boolean;
  /** What the counts files among the inputs say that they cover. */
  given: { bytes: number; documents: number; words: number };
}

export async function takeSample(
  { job, plan: { files }, given }: Pick<TrainingPlan, "job" | "plan" | "given">,
  probe: Probe,
  { neighbourhoods, needs }: { neighbourhoods: number; needs: ReadNeeds },
  run: ResumableRun,
): Promise<Sample> {
  const tally = new Tally(job.words, neighbourhoods);
  const context = { job, files, needs, run, limitMs: probe.limitMs };
  const total = storedBytesOf(files);
  const isSmall = total <= probe.bytes;
  const hasBlocks = !isSmall && files.some(isReadInBlocks);
  const timedBytes = hasBlocks ? Math.floor(probe.bytes * TIMED.share) : 0;
  let parts = pickSample(files, probe.bytes - timedBytes, probe.seed, true);
  let readings = await readParts(parts, { ...context, tally });
  let timed: Reading[] = [];
  if (hasBlocks && tally.bytes === 0) {
    // No document starts in any block: they are few and long, and cannot be cut.
    parts = pickSample(files, probe.bytes, probe.seed, false);
    readings = await readParts(parts, { ...context, tally });
  } else if (hasBlocks) {
    const limitMs = 4 * TIMED.share * probe.limitMs;
    timed = await readParts(lengthened(readings, timedBytes), { ...context, limitMs });
  }
  const isExact = isSmall && parts.every((_, index) => readings[index]?.isWhole);
  const pipe = files.find(isPipe);
  if (pipe && !isExact) throw endlessPipe(pipe.location, probe.bytes);

  const counted = await loadGiven(given, run);
  const words = sumOf(counted.files, (file) => file.distinctWords);
  const { counts } = await openSum(counted, "load", run);
  // The end of a stretch is not next to its start.
  const deep = readings.filter(({ part }) => part.round === null && part.bytes < part.file.size);
  const isRing = 2 * sumOf(deep, ({ bytes }) => bytes) <= tally.bytes;
  const tallied = await tally.finish(counts, { givenWords: words, isRing }, run.signal);
  const probedBytes = sumOf([...readings, ...timed], (read) => read.storedBytes);
  if (tallied.groups.length === 0) throw noWords(isExact, probedBytes);
  const isLong = ({ part }: Reading): boolean => timed.length === 0 || !isReadInBlocks(part.file);
  return {
    ...tallied,
    readings,
    timed: [...timed, ...readings.filter(isLong)],
    probedBytes: Math.round(probedBytes),
    storedBytes: pipe ? Math.round(probedBytes) : total,
    isExact,
    given: {
      bytes: sumOf(counted.files, (file) => file.totals.bytes),
      documents: sumOf(counted.files, (file) => file.totals.documents),
      words,
    },
  };
}

/** Longer parts, which start where some of the blocks do. */
function lengthened(readings: Reading[], totalBytes: number): Part[] {
  const count = Math.max(1, Math.min(TIMED.parts, Math.floor(totalBytes / TIMED.leastBytes)));
  const blocks = readings.map(({ part }) => part).filter(({ file }) => isReadInBlocks(file));
  return blocks.slice(0, count).map(({ file, range: [start] }) => {
    const bytes = Math.min(Math.ceil((1 + totalBytes) / count), file.size - start);
    return { file, range: [start, start + bytes], bytes, standsFor: 0, round: null };
  });
}

function endlessPipe(location: string, probeBytes: number): PairmillError {
  const problem = `has no size, and a sample of ${formatBytes(probeBytes)} did not reach its end`;
  return new PairmillError("UNSUPPORTED", `${showLocation(location)} ${problem}`, {
    hint: "estimate from files, or pass a --probe-size that holds all the text",
  });
}

function noWords(isExact: boolean, probedBytes: number): PairmillError {
  const subject = isExact ? "the inputs" : `a sample of ${formatBytes(probedBytes)}`;
  const check = "check the flags that say how to read and choose documents";
  return new PairmillError("EMPTY_INPUT", `${subject} gave no words`, {
    hint: isExact ? check : `raise --probe-size, or ${check}`,
  });
}
