import { Pacer } from "@pairmill/core/internal";
import {
  END,
  type InputFile,
  isPipe,
  type Job,
  type ResumableRun,
  readJob,
  schemeOf,
} from "@pairmill/stream/internal";
import { Excerpt } from "./excerpt.ts";
import { FOLDS } from "./folds.ts";
import { isReadInBlocks, type Part } from "./pick.ts";
import type { SampleCounter } from "./sample-counter.ts";

/** Enough blocks at once to hide the latency of a remote store. */
const REMOTE_READS = 32;
/** A longer excerpt is split among the folds one piece at a time. */
const MAX_HELD_BYTES = 2 ** 24;
/** A stream's text is matched to its stored bytes to within a chunk, so its chunks are small. */
const CHUNKS_PER_PART = 32;
const MIN_CHUNK_BYTES = 4096;
const MIN_PART_MS = 100;

/** The result of reading one part. */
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
  needs: Parameters<typeof readJob>[3];
  run: ResumableRun;
  /** Where the text goes, unless it is read only to be timed. */
  counter?: SampleCounter;
  /** The time limit for all parts. Excerpts are cut short to meet it, and the last parts are left out. */
  limitMs: number;
}

export async function readParts(parts: Part[], context: ReadingContext): Promise<Reading[]> {
  const { files, run, counter } = context;
  const places = placesOf(files);
  const pacer = new Pacer(run.signal);
  const deadlineMs = performance.now() + context.limitMs;
  const total = parts.reduce((sum, part) => sum + part.bytes, 0);
  const readings: Reading[] = [];
  let [next, left] = [0, total];

  async function readNext(): Promise<void> {
    while (next < parts.length) {
      const [index, nowMs] = [next++, performance.now()];
      if (index > 0 && (nowMs > deadlineMs || counter?.isFull)) return;
      const part = parts[index];
      // Any one part may be slow, so each may take twice its fair portion of the time.
      const fairMs = (deadlineMs - nowMs) * Math.min(1, (2 * part.bytes) / left);
      const stopMs = nowMs + Math.max(MIN_PART_MS, fairMs);
      left -= part.bytes;
      try {
        readings[index] = await readPart(part, index, places(part), stopMs, context);
        if (counter) run.reporter.progress("count", Math.round(total - left), Math.round(total));
        if (pacer.isDue) await pacer.pause();
      } catch (error) {
        next = parts.length;
        throw error;
      }
    }
  }
  const isRemoteBlock = ({ file, fold }: Part): boolean =>
    isReadInBlocks(file) && fold !== null && schemeOf(file.location) !== undefined;
  await Promise.all(
    Array.from({ length: parts.every(isRemoteBlock) ? REMOTE_READS : 1 }, readNext),
  );
  return readings;
}

/** Where a point of a part lies in the corpus, from 0 to 1, if the part spanned all it represents. */
function placesOf(files: readonly InputFile[]): (part: Part) => (progress: number) => number {
  const starts = new Map<InputFile, number>();
  let total = 0;
  for (const file of files) {
    starts.set(file, total);
    total += file.size;
  }
  total ||= 1;
  return ({ file, range, weightBytes, fold }) => {
    const first = (starts.get(file) ?? 0) + (file.size * range[0]) / (file.length ?? 1);
    return (progress) =>
      (first + (fold === null ? weightBytes * Math.min(1, progress) : 0)) / total;
  };
}

async function readPart(
  part: Part,
  index: number,
  placeAt: (progress: number) => number,
  stopMs: number,
  { job, needs, run, counter }: ReadingContext,
): Promise<Reading> {
  const { file, range, fold } = part;
  const reading = { part, storedBytes: 0, bytes: 0, documents: 0, isWhole: true, seconds: 0 };
  const isOpenEnded = range[0] === 0 && range[1] === END && part.bytes !== file.size;
  const small = Math.max(MIN_CHUNK_BYTES, Math.ceil(part.bytes / CHUNKS_PER_PART));
  const chunkBytes = isOpenEnded ? Math.min(needs.chunkBytes, small) : needs.chunkBytes;
  const excerpt = new Excerpt();
  // A small file may have no place to cut, and not all of those should go to one fold.
  const first = part.bytes === file.size ? index : 0;
  let assigned = 0;
  function flush(): void {
    const progress = reading.storedBytes / part.bytes;
    for (const [i, slice] of excerpt.takeSlices(job.words).entries()) {
      const place = placeAt(assigned + ((progress - assigned) * (i + 0.5)) / FOLDS);
      counter?.add(slice, (first + i) % FOLDS, place);
    }
    assigned = progress;
  }

  let askedMs = performance.now();
  for await (const batch of readJob(job, file, [range], { ...needs, chunkBytes }, run.signal)) {
    const nowMs = performance.now();
    const isLate = (fold === null && nowMs > stopMs && !isPipe(file)) || counter?.isFull;
    const isEnough = (isOpenEnded && reading.storedBytes >= part.bytes) || isLate;
    // A batch with no stored bytes comes from a compressed block that is already read.
    if (isEnough && reading.storedBytes > 0 && batch.storedBytes > 0) {
      reading.isWhole = false;
      break;
    }
    run.reporter.sayAll(batch.notes ?? []);
    reading.seconds += (nowMs - askedMs) / 1000;
    reading.storedBytes += batch.storedBytes;
    reading.bytes += batch.bytes.length;
    if (batch.ends.length > 0) reading.documents += batch.ends.length - Number(batch.open);
    if (fold !== null) counter?.add(batch, fold, placeAt(0));
    else if (counter) excerpt.add(batch);
    if (excerpt.bytes >= MAX_HELD_BYTES) flush();
    askedMs = performance.now();
  }
  if (excerpt.bytes > 0) flush();
  // Not every format says how many stored bytes a range took.
  if (reading.isWhole && !isOpenEnded) reading.storedBytes = part.bytes;
  else if (reading.isWhole) reading.storedBytes = file.size || reading.storedBytes;
  return reading;
}
