import type { PairmillError } from "@pairmill/core";
import { splitNotices } from "@pairmill/core/internal";
import type { PackedList } from "../../corpus/files/packed-list.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import type { Task } from "../../corpus/plan/tasks.ts";
import { readForSteps } from "../../corpus/steps/read-job.ts";
import { modulesOf } from "../../corpus/steps/step.ts";
import { showLocation } from "../../storage/location.ts";
import { type CountsFile, withPackedCovers } from "../counts/info.ts";
import { readPass } from "../counts/pass-file.ts";
import type { Job } from "../run/job.ts";
import type { ResumableRun } from "../run/run.ts";
import { startThread } from "../threads/thread.ts";
import { type CountingEvent, countingService } from "./counting-thread.ts";
import { fanOut } from "./fan-out.ts";
import { layOutCounting } from "./layout.ts";
import { Schedule } from "./schedule.ts";

/** Each further try gives a reader at least this many times the room, so that the tries are few. */
const ROOM_GROWTH = 1.02;

/** Where counts files go. */
export interface Destination {
  folder: string;
  /** Whether it is a checkpoint, which is saved to as the work goes and when it stops early. */
  durable: boolean;
  /** Whether to save groups of input files separately, so that a change costs only its group. */
  groupsFiles: boolean;
}

/**
 * Counts tasks on this machine's threads, and returns counts files that cover just them. If a reader
 * runs out of room, and could have more, this raises `roomBytes` of the resources before it throws.
 */
export async function countTasks(
  job: Job,
  plan: Plan,
  tasks: PackedList<Task>,
  destination: Destination,
  run: ResumableRun,
  onRead: (storedBytes: number) => void,
): Promise<CountsFile[]> {
  if (tasks.length === 0) return [];
  const { resources, reporter } = run;
  await resources.freeAddresses();
  reporter.sayAll(splitNotices(job.words));
  const pass = job.pass && (await readPass(destination.folder, job.pass));
  const budget = { memory: resources.memory, baseBytes: process.memoryUsage.rss() };
  const layout = layOutCounting(job, plan, tasks, resources, budget);
  const needs = { ...layout.needs, showsSkipping: true };

  const files: CountsFile[] = [];
  let isUnsplit = false;
  const onEvent = (event: CountingEvent): void => {
    if (event.type === "read") onRead(event.storedBytes);
    else if (event.type === "notes") reporter.sayAll(event.notes);
    else if (event.type === "saved") {
      files.push(withPackedCovers(event.file));
      reporter.trace.mark("main", "saved");
    } else if (!isUnsplit) {
      isUnsplit = true;
      reporter.say(
        "warning",
        `in ${showLocation(event.location)}, nearly every word is long and distinct, so memory will grow with such text`,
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
    groupBytes: destination.groupsFiles ? layout.groupBytes : Number.POSITIVE_INFINITY,
    job,
    pass,
    needs,
    tableBytes: layout.tableBytes,
    runId: run.id,
    saveEveryMs,
    stop,
  };
  run.signal?.throwIfAborted();
  // A new thread loads a user's module, and all that it imports, as they are now.
  const where = !layout.hasWorkers && modulesOf(job).length === 0 ? "here" : "worker";
  const threads = Array.from({ length: layout.threads }, (_, index) =>
    reporter.trace.watch(`counting ${index}`, startThread(countingService, setup, onEvent, where)),
  );
  run.signal?.addEventListener("abort", onAbort);
  try {
    for (const { file, ranges } of layout.fannedOut) {
      if (halt.signal.aborted) break;
      await fanOut(file, readForSteps(job, file, ranges, needs, halt.signal), threads).catch(fail);
    }
    const done = new Set(layout.fannedOut.map(({ file }) => file.location));
    const scheduled = done.size > 0 ? tasks.filter(({ file }) => !done.has(file.location)) : tasks;
    const schedule = new Schedule(scheduled, threads.length, resources.shardSize / 8);
    await Promise.all(
      threads.map(async (thread, index) => {
        for (const next of schedule.turnsOf(index)) {
          if (halt.signal.aborted) break;
          await thread.call("count", next).catch(fail);
        }
        // A checkpoint keeps the finished work even after a failure or a signal.
        if (destination.durable || !halt.signal.aborted) await thread.call("save").catch(fail);
        await thread.close();
      }),
    );
    halt.signal.throwIfAborted();
    return files;
  } catch (error) {
    const { heldBytes } = error as PairmillError;
    const leastBytes = ROOM_GROWTH * (needs.room?.bytes ?? 0);
    if (heldBytes && leastBytes < layout.mostRoomBytes)
      resources.roomBytes = Math.min(Math.max(heldBytes, leastBytes), layout.mostRoomBytes);
    throw error;
  } finally {
    run.signal?.removeEventListener("abort", onAbort);
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
