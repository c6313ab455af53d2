import { Pacer } from "@pairmill/core/internal";
import {
  END,
  type InputFile,
  isPipe,
  type Job,
  type ReadNeeds,
  type ResumableRun,
  readJob,
  schemeOf,
  storedBytesOf,
} from "@pairmill/stream/internal";
import { isReadInBlocks, type Part } from "./pick.ts";
import { ROUNDS } from "./rounds.ts";
import { Stretch } from "./stretch.ts";
import type { Tally } from "./tally.ts";

/** Enough blocks at once to hide the latency of a remote store. */
const REMOTE_READS = 32;
/** A stretch that is longer is dealt to the rounds a piece at a time. */
const MAX_HELD_BYTES = 2 ** 24;
/** A stream's text is matched to its stored bytes to within a chunk, so its chunks are small. */
const CHUNKS_OF_A_PART = 32;
const MIN_CHUNK_BYTES = 4096;
const LEAST_PART_MS = 100;

/** What a part gave. */
export interface Reading {
  part: Part;
  storedBytes: number;
  bytes: number;
  documents: number;
  /** Whether it was read to the end of its range. */
  isWhole: boolean;
  /** The time spent waiting for its text. */
  seconds: number;
}

export interface ReadingContext {
  job: Job;
  files: readonly InputFile[];
  needs: ReadNeeds;
  run: ResumableRun;
  /** Where the text goes, unless it is read only to be timed. */
  tally?: Tally;
  /** The time for them all. Stretches are cut short to meet it, and the last parts are left out. */
  limitMs: number;
}

export async function readParts(parts: Part[], context: ReadingContext): Promise<Reading[]> {
  const { files, run, tally } = context;
  const places = placesOf(files);
  const pacer = new Pacer(run.signal);
  const deadlineMs = performance.now() + context.limitMs;
  const total = parts.reduce((sum, part) => sum + part.bytes, 0);
  const readings: Reading[] = [];
  let [next, left] = [0, total];

  async function readOn(): Promise<void> {
    while (next < parts.length) {
      const [index, nowMs] = [next++, performance.now()];
      if (index > 0 && (nowMs > deadlineMs || tally?.isFull)) return;
      const part = parts[index];
      // Any one part may be unlucky, so each gets more than its share of the time.
      const shareMs = (deadlineMs - nowMs) * Math.min(1, (2 * part.bytes) / left);
      const stopMs = nowMs + Math.max(LEAST_PART_MS, shareMs);
      left -= part.bytes;
      try {
        readings[index] = await readPart(part, index, places(part), stopMs, context);
        if (tally) run.reporter.progress("count", Math.round(total - left), Math.round(total));
        if (pacer.isDue) await pacer.pause();
      } catch (error) {
        next = parts.length;
        throw error;
      }
    }
  }
  const isRemoteBlock = ({ file, round }: Part): boolean =>
    isReadInBlocks(file) && round !== null && schemeOf(file.location) !== undefined;
  await Promise.all(Array.from({ length: parts.every(isRemoteBlock) ? REMOTE_READS : 1 }, readOn));
  return readings;
}

/** Where a point of a part lies in the corpus, from 0 to 1, if the part filled all it stands for. */
function placesOf(files: readonly InputFile[]): (part: Part) => (progress: number) => number {
  const total = Math.max(1, storedBytesOf(files));
  const starts = new Map<InputFile, number>();
  let start = 0;
  for (const file of files) {
    starts.set(file, start);
    start += file.size;
  }
  return ({ file, range, standsFor, round }) => {
    const first = (starts.get(file) ?? 0) + (file.size * range[0]) / (file.length ?? 1);
    return (progress) => (first + (round === null ? standsFor * Math.min(1, progress) : 0)) / total;
  };
}

async function readPart(
  part: Part,
  index: number,
  placeAt: (progress: number) => number,
  stopMs: number,
  { job, needs, run, tally }: ReadingContext,
): Promise<Reading> {
  const { file, range, round } = part;
  const reading = { part, storedBytes: 0, bytes: 0, documents: 0, isWhole: true, seconds: 0 };
  const runsOn = range[0] === 0 && range[1] === END && part.bytes !== file.size;
  const small = Math.max(MIN_CHUNK_BYTES, Math.ceil(part.bytes / CHUNKS_OF_A_PART));
  const chunkBytes = runsOn ? Math.min(needs.chunkBytes, small) : needs.chunkBytes;
  const stretch = new Stretch();
  // A small file may have no place to cut, and not all of those should go to one round.
  const first = part.bytes === file.size ? index : 0;
  let dealt = 0;
  function deal(): void {
    const progress = reading.storedBytes / part.bytes;
    for (const [i, slice] of stretch.takeSlices(job.words).entries()) {
      const place = placeAt(dealt + ((progress - dealt) * (i + 0.5)) / ROUNDS);
      tally?.add(slice, (first + i) % ROUNDS, place);
    }
    dealt = progress;
  }

  let askedMs = performance.now();
  for await (const batch of readJob(job, file, [range], { ...needs, chunkBytes }, run.signal)) {
    const nowMs = performance.now();
    const isLate = (round === null && nowMs > stopMs && !isPipe(file)) || tally?.isFull;
    const isEnough = (runsOn && reading.storedBytes >= part.bytes) || isLate;
    // A batch that took no stored bytes is of a compressed block that has been paid for.
    if (isEnough && reading.storedBytes > 0 && batch.storedBytes > 0) {
      reading.isWhole = false;
      break;
    }
    for (const note of batch.notes ?? []) run.reporter.say("note", note);
    reading.seconds += (nowMs - askedMs) / 1000;
    reading.storedBytes += batch.storedBytes;
    reading.bytes += batch.bytes.length;
    if (batch.ends.length > 0) reading.documents += batch.ends.length - Number(batch.open);
    if (round !== null) tally?.add(batch, round, placeAt(0));
    else if (tally) stretch.add(batch);
    if (stretch.bytes >= MAX_HELD_BYTES) deal();
    askedMs = performance.now();
  }
  if (stretch.bytes > 0) deal();
  // Not every format says how many stored bytes a range took.
  if (reading.isWhole && !runsOn) reading.storedBytes = part.bytes;
  else if (reading.isWhole) reading.storedBytes = file.size || reading.storedBytes;
  return reading;
}
