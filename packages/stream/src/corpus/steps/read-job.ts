import type { CorpusBatch, ReadNeeds } from "../documents/corpus-batch.ts";
import type { ReadSettings } from "../documents/options.ts";
import { type InputFile, isArchive, isPipe } from "../files/input-file.ts";
import type { Range } from "../files/ranges.ts";
import { readRanges } from "../read/read-ranges.ts";
import type { Fused } from "./fuse.ts";
import type { Step } from "./step.ts";

/** All that decides the documents of a file. Plain JSON. */
export interface DocumentJob {
  reading: ReadSettings;
  /** What is done to the documents after reading; null if nothing is. */
  steps: Step[] | null;
}

/**
 * As `readRanges`, with the job's steps applied. Their batches may hold more than `needs` asks
 * for. A record is as it was read, even if a step has changed its text.
 */
export function readJob(
  job: DocumentJob,
  file: InputFile,
  ranges: readonly Range[],
  needs: ReadNeeds,
  signal?: AbortSignal,
): AsyncGenerator<CorpusBatch> {
  if (job.steps === null) return readRanges(file, ranges, job.reading, needs, signal);
  return (async function* () {
    const fused = await fuse(job);
    for await (const batch of readForSteps(job, file, ranges, needs, signal)) {
      yield fused ? await fused.apply(file, batch) : batch;
    }
  })();
}

/** The first half of `readJob`. Another thread may do the second, with `Fused.apply`. */
export async function* readForSteps(
  job: DocumentJob,
  file: InputFile,
  ranges: readonly Range[],
  needs: ReadNeeds,
  signal?: AbortSignal,
): AsyncGenerator<CorpusBatch> {
  const fused = await fuse(job);
  if (!fused) return yield* readRanges(file, ranges, job.reading, needs, signal);
  if (!isPipe(file)) return yield* fused.read(file, ranges, needs, signal);
  const { checkPipe } = await import("./check-choice.ts");
  yield* checkPipe(job, file, needs, (more) => fused.read(file, ranges, more, signal));
}

/** A job with no steps does not even load their code. */
export async function fuse({ steps, reading }: DocumentJob): Promise<Fused | undefined> {
  return steps ? new (await import("./fuse.ts")).Fused(steps, reading) : undefined;
}

/** Whether a file is known, unread, to be a single document. */
export function isOneDocument(file: InputFile, reading: ReadSettings): boolean {
  const { documents, separator, onError } = reading;
  const mayBeArchive = isPipe(file) || isArchive(file);
  const isSplit = documents !== "file" || separator !== null || onError === "skip";
  return file.format === "text" && !mayBeArchive && !isSplit;
}
