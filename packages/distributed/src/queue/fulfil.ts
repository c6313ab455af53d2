// A worker's side of one order. Doing it twice is harmless, as is stopping anywhere.

import { PairmillError } from "@pairmill/core";
import {
  type CountsFile,
  checkOverlaps,
  countTasks,
  fingerprintOf,
  type InputFile,
  jobFolder,
  joinLocation,
  mergeGroups,
  missingTasks,
  modulesOf,
  pickCounts,
  type ResumableRun,
  readBlocks,
  readCountsInfo,
  showLocation,
  storageFor,
  sumTotals,
} from "@pairmill/stream/internal";
import type { Order, OrderOf } from "./order.ts";
import type { Permits } from "./permits.ts";

export interface Workplace {
  permits: Permits;
  run: ResumableRun;
  /** Whether a worker has begun this order before, and may have saved some of it. */
  isRetry: boolean;
  onRead(storedBytes: number): void;
}

/** Returns the bytes of text that it counted. */
export async function fulfil(order: Order, place: Workplace): Promise<number> {
  await place.permits.checkLocation(order.checkpoint);
  const folder = jobFolder(order.checkpoint, order.job);
  await place.permits.checkLocation(folder);
  if (order.kind === "count") return count(order, folder, place);
  await merge(order, folder, place);
  return 0;
}

async function count(
  { job, shards, ...order }: OrderOf<"count">,
  folder: string,
  { permits, run, isRetry, onRead }: Workplace,
): Promise<number> {
  for (const url of modulesOf(job)) await permits.checkModule(url);
  const files: InputFile[] = [];
  for (const file of order.files) {
    await permits.checkLocation(file.location);
    files.push(await ownCopy(file));
    onRead(0);
  }
  const picking = { tidy: false, isTrusting: true, warn: () => undefined, signal: run.signal };
  const covered = isRetry ? (await pickCounts(folder, files, picking)).covered : [];
  const tasks = missingTasks({ files, shards, notes: [] }, covered);
  const destination = { folder, durable: true, groupBytes: Number.POSITIVE_INFINITY };
  return sumTotals(await countTasks(job, tasks, destination, run, onRead)).bytes;
}

/** The file as this machine sees it, which must be what the coordinator saw. */
async function ownCopy(file: InputFile): Promise<InputFile> {
  const { location, size, fingerprint } = file;
  const [stored] = await storageFor(location).list(location, { skip: () => true });
  const own = stored?.location === location &&
    stored.size === size && { ...file, version: stored.version };
  if (own && own.version !== "" && (await fingerprintOf(own)) === fingerprint) return own;
  const problem = stored ? "is not the file that the coordinator saw" : "is not there";
  throw new PairmillError("MISMATCH", `${showLocation(location)} ${problem}`, {
    hint: "give every machine the same corpus at the same location",
  });
}

/** Where a file has gone or is damaged, the coordinator's next look finds out what that leaves. */
async function merge(
  { names }: OrderOf<"merge">,
  folder: string,
  { permits, run }: Workplace,
): Promise<void> {
  const locations = [...new Set(names)].map((name) => joinLocation(folder, name));
  for (const location of locations) await permits.checkLocation(location);
  try {
    const files: CountsFile[] = await Promise.all(locations.map(readCountsInfo));
    checkOverlaps(files);
    await mergeGroups(
      [files],
      { folder, durable: true, replaces: () => true, phase: "write" },
      run,
    );
  } catch (error) {
    run.signal?.throwIfAborted();
    const losses = await Promise.all(locations.map(isLost));
    if (!losses.includes(true)) throw error;
  }
}

/** Removes the file if it is damaged. */
async function isLost(location: string): Promise<boolean> {
  const storage = storageFor(location);
  try {
    for await (const _checked of readBlocks(await readCountsInfo(location)));
  } catch (error) {
    if (error instanceof PairmillError && error.code === "CORRUPT_FILE")
      await storage.delete(location);
  }
  return (await storage.list(location)).length === 0;
}
