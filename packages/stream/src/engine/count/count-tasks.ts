import { isPipe } from "../../corpus/files/input-file.ts";
import { readForSteps } from "../../corpus/steps/read-job.ts";
import { modulesOf } from "../../corpus/steps/step.ts";
import type { CountsFile } from "../counts/info.ts";
import type { Job } from "../run/job.ts";
import { budgetForCounting, readerBytes } from "../run/memory.ts";
import type { ResumableRun } from "../run/run.ts";
import { startThread } from "../threads/thread.ts";
import type { CountingEvent, Task } from "./counting-thread.ts";
import { countingService } from "./counting-thread.ts";
import { deal } from "./deal.ts";
import { Schedule } from "./schedule.ts";

/** Where counts files go. */
export interface Destination {
  folder: string;
  /** Whether it is a checkpoint, which is saved to as the work goes and when it stops early. */
  durable: boolean;
  groupBytes: number;
}

export const taskBytes = (tasks: readonly Task[]): number =>
  tasks.reduce((sum, task) => sum + task.bytes, 0);

/** Counts tasks on this machine's threads, and returns counts files that cover just them. */
export async function countTasks(
  job: Job,
  tasks: readonly Task[],
  destination: Destination,
  run: ResumableRun,
  onRead: (storedBytes: number) => void,
): Promise<CountsFile[]> {
  if (tasks.length === 0) return [];
  const { resources, reporter } = run;
  const bytes = taskBytes(tasks);
  const streams = tasks.filter(({ file }) => file.length === null);
  // A compressed file holds several times its size in text.
  const isSmall =
    !tasks.some(({ file }) => isPipe(file)) &&
    !resources.isWorthThreads(bytes + 3 * taskBytes(streams));
  const large = streams.filter((task) => task.bytes > bytes / resources.threads / 2);
  const dealt = streams.filter(
    (task) =>
      isPipe(task.file) ||
      (!isSmall && resources.threads > 1 && large.length === 1 && task === large[0]),
  );
  const forReading = readerBytes(tasks.map((task) => task.file));
  const shares = budgetForCounting({
    memory: resources.memory,
    baseBytes: process.memoryUsage.rss() + (dealt.length > 0 ? forReading : 0),
    threads: isSmall
      ? 1
      : Math.min(resources.threads, dealt.length > 0 ? resources.threads : tasks.length),
    readerBytes: dealt.length === tasks.length ? 0 : forReading,
    chunkBytes: resources.chunkSize,
    bufferBytes: resources.bufferSize,
  });
  const needs = { ...resources.textNeeds(job.words, shares.bufferBytes), showsSkipping: true };

  const files: CountsFile[] = [];
  const onEvent = (event: CountingEvent): void => {
    if (event.type === "read") onRead(event.storedBytes);
    else if (event.type === "note") reporter.say("note", event.message);
    else if (event.type === "saved") {
      files.push(event.file);
      reporter.trace.mark("main", "saved");
    } else {
      reporter.say(
        "warning",
        "nearly every word is long and distinct, so memory will grow with the corpus",
        "if the text has words or sentences, choose a `pattern` or `regex` that splits them; or lower `maxWordBytes`",
      );
    }
  };
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const halt = new AbortController();
  const fail = (error: unknown): void => {
    Atomics.store(stop, 0, 1);
    halt.abort(error);
  };
  const onAbort = (): void => fail(run.signal?.reason);
  const saveEveryMs = destination.durable ? run.checkpointMs : Number.POSITIVE_INFINITY;
  const setup = {
    ...destination,
    job,
    needs,
    tableBytes: shares.tableBytes,
    runId: run.id,
    saveEveryMs,
    stop,
  };
  run.signal?.throwIfAborted();
  // A new thread loads a user's module, and all that it imports, as they are now.
  const where = isSmall && modulesOf(job).length === 0 ? "here" : "worker";
  const threads = Array.from({ length: shares.threads }, (_, index) =>
    reporter.trace.watch(`counting ${index}`, startThread(countingService, setup, onEvent, where)),
  );
  run.signal?.addEventListener("abort", onAbort);
  try {
    for (const { file, ranges } of dealt) {
      if (!halt.signal.aborted)
        await deal(file, readForSteps(job, file, ranges, needs, halt.signal), threads).catch(fail);
    }
    const schedule = new Schedule(
      tasks.filter((task) => !dealt.includes(task)),
      threads.length,
      resources.shardSize / 8,
    );
    await Promise.all(
      threads.map(async (thread, index) => {
        for (
          let next = schedule.next(index);
          next.length > 0 && !halt.signal.aborted;
          next = schedule.next(index)
        ) {
          await thread.call("count", next).catch(fail);
        }
        // After a failure or a signal too: the work that is done is kept.
        if (destination.durable || !halt.signal.aborted) await thread.call("save").catch(fail);
        await thread.close();
      }),
    );
    halt.signal.throwIfAborted();
    return files;
  } finally {
    run.signal?.removeEventListener("abort", onAbort);
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
