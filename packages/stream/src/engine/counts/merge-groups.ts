import { storageFor } from "../../storage/storage-for.ts";
import type { Phase } from "../run/events.ts";
import { mostThreads } from "../run/machine.ts";
import { MAIN_GROWTH_BYTES, THREAD_BYTES } from "../run/memory.ts";
import type { LocalRun } from "../run/run.ts";
import { startThread } from "../threads/thread.ts";
import { type CountsFile, withPackedCovers } from "./info.ts";
import { newCountsLocation } from "./locations.ts";
import { mergingService } from "./merging-thread.ts";

/** The most files that one merge reads at once, which bounds its memory and open files. */
export const FAN_IN = 48;
export const bytesOf = (files: readonly CountsFile[]): number =>
  files.reduce((sum, file) => sum + file.blockBytes, 0);

/** Splits files into `atLeast` groups, or into more if a group would exceed `FAN_IN`. */
export function groupsOf<File>(files: readonly File[], atLeast: number): File[][] {
  const count = Math.max(atLeast, Math.ceil(files.length / FAN_IN));
  return Array.from({ length: count }, (_, group) => files.filter((_, i) => i % count === group));
}

export interface MergeTarget {
  folder: string;
  durable: boolean;
  /** Whether to delete a file once its group's sum is written. */
  replaces(file: CountsFile): boolean;
  /** The phase whose progress this is, if any. */
  phase?: Phase;
}

/** Adds each group up into one file, several at a time. A group of one is left as it is. */
export async function mergeGroups(
  groups: CountsFile[][],
  target: MergeTarget,
  run: LocalRun,
): Promise<CountsFile[]> {
  const merged = groups.filter((group) => group.length === 1).flat();
  const queue = groups.filter((group) => group.length > 1);
  const total = bytesOf(queue.flat());
  const { resources, reporter } = run;
  const freeBytes = resources.memory - process.memoryUsage.rss();
  const affordable = Math.floor(freeBytes / (THREAD_BYTES + MAIN_GROWTH_BYTES));
  const hasWorkers = affordable > 0 && resources.isWorthThreads(total);
  const count = hasWorkers
    ? Math.min(resources.threads, queue.length, affordable, mostThreads(FAN_IN))
    : 1;
  let done = 0;
  const onRead = (bytes: number): void => {
    run.signal?.throwIfAborted();
    done += bytes;
    if (target.phase) reporter.progress(target.phase, done, total);
  };
  const [setup, where] = [{ durable: target.durable }, hasWorkers ? "worker" : "here"] as const;
  const threads = Array.from({ length: count }, (_, index) =>
    reporter.trace.watch(`merging ${index}`, startThread(mergingService, setup, onRead, where)),
  );
  try {
    await Promise.all(
      threads.map(async (thread) => {
        for (let group = queue.shift(); group; group = queue.shift()) {
          const sent = group.map((file) => ({ ...file, covers: [...file.covers] }));
          const sum = await thread.call("merge", sent, newCountsLocation(target.folder, run.id));
          merged.push(withPackedCovers(sum));
          // Without the right to delete, they only take up space: the merged file covers them.
          for (const { location } of group.filter(target.replaces))
            await storageFor(location)
              .delete(location)
              .catch(() => {});
        }
      }),
    );
  } finally {
    await Promise.all(threads.map((thread) => thread.close()));
  }
  return merged;
}
