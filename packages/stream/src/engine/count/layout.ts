// How one machine divides its threads and memory for counting. The estimator forecasts with it too.

import { textPassBytes } from "@pairmill/core/internal";
import type { ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { PackedList } from "../../corpus/files/packed-list.ts";
import { type Plan, planBytes } from "../../corpus/plan/plan.ts";
import { type Task, taskBytes } from "../../corpus/plan/tasks.ts";
import type { Job } from "../run/job.ts";
import {
  budgetForCounting,
  leastCountingMemory,
  MAIN_GROWTH_BYTES,
  readerBytes,
  THREAD_BYTES,
} from "../run/memory.ts";
import type { Resources } from "../run/resources.ts";

const MAX_GROUP_BYTES = 2 ** 30;
/** For each input file: its place in the schedule, and its packed entry in the counts files. */
const COVERAGE_BYTES = 64;

export interface CountingLayout {
  threads: number;
  /** False if there is so little text that the main thread counts it. */
  hasWorkers: boolean;
  /** The streams that the main thread reads, and fans out to the others in batches. */
  fannedOut: Task[];
  /** The most that each thread's table may take. */
  tableBytes: number;
  /** In a checkpoint, small files share a counts file until it covers this many stored bytes. */
  groupBytes: number;
  needs: ReadNeeds;
  /** What is reserved beside the tables: for the main thread's growth, and for threads and readers. */
  reserved: { mainBytes: number; threadsBytes: number };
  /** The room that a reader could have on a second try, with fewer threads and smaller tables. */
  mostRoomBytes: number;
  /** The smallest budget that can count these tasks. */
  minMemory: number;
}

/** `baseBytes` is the memory already in use. Throws if `memory` is too small for one thread. */
export function layOutCounting(
  job: Job,
  plan: Plan,
  tasks: PackedList<Task>,
  resources: Resources,
  { memory, baseBytes }: { memory: number; baseBytes: number },
): CountingLayout {
  const bytes = taskBytes(tasks);
  const streams = tasks.filter(({ file }) => file.length === null);
  const pipeCount = streams.filter(({ file }) => isPipe(file)).length;
  // A compressed file holds several times its size in text.
  const hasWorkers = pipeCount > 0 || resources.isWorthThreads(bytes + 3 * taskBytes(streams));
  // A lone large stream would keep one thread busy long after the others have finished.
  const large = streams.filter((task) => task.bytes > bytes / resources.threads / 2);
  const lone = hasWorkers && resources.threads > 1 && large.length === 1 ? large.get(0) : undefined;
  const fannedOut = [
    ...streams.filter(({ file }) => file.location === lone?.file.location || isPipe(file)),
  ];
  const forReading = readerBytes(tasks.map((task) => task.file));
  const forEncoding = job.pass ? textPassBytes(job.pass) : 0;
  const mainReaderBytes = fannedOut.length > 0 ? forReading : 0;
  const usefulThreads = fannedOut.length > 0 ? resources.threads : tasks.length;
  const wanted = {
    memory,
    baseBytes: baseBytes + mainReaderBytes + COVERAGE_BYTES * plan.files.length,
    threads: hasWorkers ? Math.min(resources.threads, usefulThreads) : 1,
    readerBytes: (fannedOut.length === tasks.length ? 0 : forReading) + forEncoding,
    chunkBytes: resources.chunkSize,
    bufferBytes: resources.bufferSize,
    roomBytes: 0,
    laterBytes: resources.laterBytes,
    rereadBytes: job.pass ? 0 : resources.rereadBytes,
  };
  const pipes = pipeCount === 0 ? "none" : pipeCount < tasks.length ? "some" : "all";
  const mostRoomBytes =
    pipes === "none" ? Math.max(0, memory - leastCountingMemory(wanted) - 1) : 0;
  const roomBytes = Math.min(resources.roomBytes, mostRoomBytes);
  const { threads, tableBytes, ...limits } = budgetForCounting({ ...wanted, roomBytes, pipes });
  const threadBytes = wanted.readerBytes + (hasWorkers ? THREAD_BYTES : 0);
  const threadsBytes = mainReaderBytes + threads * threadBytes;
  return {
    threads,
    hasWorkers,
    fannedOut,
    tableBytes,
    groupBytes: Math.min(MAX_GROUP_BYTES, planBytes(plan) / 8),
    needs: resources.textNeeds(job.words, limits),
    reserved: { mainBytes: MAIN_GROWTH_BYTES, threadsBytes },
    mostRoomBytes,
    minMemory: leastCountingMemory(wanted),
  };
}
