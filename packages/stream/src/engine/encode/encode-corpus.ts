import { cutSettings, splitNotices } from "@pairmill/core/internal";
import type { CorpusBatch, ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import { type InputFile, isPipe, storedBytesOf } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import type { Task } from "../../corpus/plan/tasks.ts";
import { readForSteps } from "../../corpus/steps/read-job.ts";
import { modulesOf } from "../../corpus/steps/step.ts";
import { budgetForEncoding, readerBytes } from "../run/memory.ts";
import type { LocalRun } from "../run/run.ts";
import { packBatch } from "../threads/packed-batch.ts";
import { startThread, type Thread } from "../threads/thread.ts";
import type { Encoding, EncodingThread, Part } from "./encoding-thread.ts";
import { encodingService } from "./encoding-thread.ts";
import { ID_ARRAYS, type Ids } from "./id-writer.ts";

/** Enough that a thread is not idle while an earlier part is awaited or written. */
const PARTS_A_THREAD = 3;
/** Small files go to a thread together, up to this many. */
const MAX_TASKS = 64;

/** Shards for a thread to read, or a batch of a file that has to be read in order. */
type Work = Pick<EncodedPart, "start"> &
  ({ tasks: Task[] } | { file: InputFile; batch: CorpusBatch });

export interface EncodedPart extends Part {
  ids: Ids;
  /** The index of its first file in the plan, and a position from which that can be read again. */
  start: { file: number; position: number };
}

/**
 * Encodes a corpus on all threads, and yields its parts in input order. Only a few are held at a
 * time, and a part's ids are valid until the next is asked for.
 */
export async function* encodeCorpus(
  corpus: Corpus,
  encoding: Encoding,
  run: LocalRun,
): AsyncGenerator<EncodedPart> {
  const { job, plan } = corpus;
  if (plan.shards.length === 0) return;
  const { resources } = run;
  await resources.freeAddresses();
  const hasPipe = plan.files.some(isPipe);
  const streams = plan.files.filter(({ length }) => length === null);
  // A compressed file holds several times its size in text.
  const textBytes = storedBytesOf(plan.files) + 3 * storedBytesOf(streams);
  const isSmall = !hasPipe && !resources.isWorthThreads(textBytes);
  const mostThreads =
    streams.length > 0 ? resources.threads : Math.min(resources.threads, plan.shards.length);
  const shares = budgetForEncoding({
    memory: resources.memory,
    baseBytes: process.memoryUsage.rss(),
    threads: isSmall ? 1 : mostThreads,
    readerBytes: readerBytes(plan.files),
    vocabSize: encoding.model.tokens.length,
    textBytes: hasPipe ? Number.POSITIVE_INFINITY : textBytes,
    heldBytes:
      PARTS_A_THREAD * Math.min(resources.shardSize, hasPipe ? resources.shardSize : textBytes),
    chunkBytes: resources.chunkSize,
    bufferBytes: resources.bufferSize,
  });
  const cuts = cutSettings(encoding.model, encoding.allowSpecial);
  run.reporter.sayAll(splitNotices(cuts).filter(({ type }) => type === "note"));
  const by = encoding.grouping?.by;
  const needs = { ...resources.textNeeds(cuts, shares), fields: by ? [by] : [] };
  const where = isSmall && modulesOf(job).length === 0 ? "here" : "worker";
  const threads = Array.from({ length: shares.threads }, (_, index) =>
    run.reporter.trace.watch(
      `encoding ${index}`,
      startThread(encodingService, { ...encoding, job, needs }, () => {}, where),
    ),
  );
  const close = (): Promise<unknown> => Promise.all(threads.map((thread) => thread.close()));
  const loads = threads.map(() => 0);
  const pending: [EncodedPart["start"], Promise<[Part, ArrayBuffer]>][] = [];
  const buffers: ArrayBuffer[] = [];

  async function* takeUntil(left: number): AsyncGenerator<EncodedPart> {
    for (const [start, result] of pending.splice(0, Math.max(0, pending.length - left))) {
      const [part, buffer] = await result;
      run.signal?.throwIfAborted();
      run.reporter.sayAll(part.notes);
      yield { ...part, start, ids: new ID_ARRAYS[encoding.dtype](buffer, 0, part.idCount) };
      buffers.push(buffer);
    }
  }

  run.signal?.addEventListener("abort", close);
  try {
    // This thread reads the streams, one at a time, so it has the room of all.
    const room = { ...shares.room, bytes: shares.room.bytes * threads.length };
    for await (const work of workOf(corpus, { ...needs, room }, run)) {
      const index = loads.indexOf(Math.min(...loads));
      loads[index]++;
      const result = send(work, threads[index], buffers.pop() ?? new ArrayBuffer(0));
      // A failure is met in its turn, so the first bad place in the corpus is the one reported.
      result.then(
        () => loads[index]--,
        () => {},
      );
      pending.push([work.start, result]);
      yield* takeUntil(PARTS_A_THREAD * threads.length - 1);
    }
    yield* takeUntil(0);
  } catch (error) {
    run.signal?.throwIfAborted();
    throw error;
  } finally {
    run.signal?.removeEventListener("abort", close);
    await close();
  }
}

async function* workOf(
  { job, plan }: Corpus,
  needs: ReadNeeds,
  run: LocalRun,
): AsyncGenerator<Work> {
  const tasks: Task[] = [];
  let taskBytes = 0;
  let start = { file: 0, position: 0 };
  function* flush(): Generator<Work> {
    if (tasks.length > 0) yield { start, tasks: tasks.splice(0) };
    taskBytes = 0;
  }
  for (const { file: index, range, bytes } of plan.shards) {
    const file = plan.files.get(index);
    if (file.length === null) {
      yield* flush();
      for await (const batch of readForSteps(job, file, [range], needs, run.signal)) {
        yield { start: { file: index, position: batch.range[0] }, file, batch };
      }
      continue;
    }
    // A part that starts inside a file ends with that file.
    if (start.position > 0 && index > start.file) yield* flush();
    if (tasks.length === 0) start = { file: index, position: range[0] };
    tasks.push({ file, ranges: [range], bytes });
    taskBytes += bytes;
    if (taskBytes >= run.resources.shardSize / 8 || tasks.length === MAX_TASKS) yield* flush();
  }
  yield* flush();
}

function send(
  work: Work,
  thread: Thread<EncodingThread>,
  spare: ArrayBuffer,
): Promise<[Part, ArrayBuffer]> {
  if ("tasks" in work) {
    return Promise.all([thread.call("encode", work.tasks, spare), thread.call("take")]);
  }
  const [batch, buffer] = packBatch(work.batch, spare);
  return Promise.all([thread.call("encodeBatch", work.file, batch, buffer), thread.call("take")]);
}
