import { isMainThread } from "node:worker_threads";
import type { Room } from "./room.ts";

/** Half of what the memory model allows the main thread to gain in a phase. */
const MAX_GROWTH_BYTES = 16 * 2 ** 20;
/** The garbage that a thread's own allowance holds, and the share of its room that more may take. */
const GARBAGE = { bytes: (isMainThread ? 20 : 8) * 2 ** 20, roomShare: 1 / 4 };
/** In a larger room V8 collects soon enough by itself. */
const TIGHT_ROOM_BYTES = 2 ** 29;

let collectedAtBytes = process.memoryUsage.rss();
/** The least that this thread's objects have taken since the last collection. */
let leastObjectBytes = Number.POSITIVE_INFINITY;

/**
 * Has V8 free what is no longer used and give the pages back, if the process has grown since the last
 * time. Left to itself V8 waits until its heap has doubled, and a budget would count that as taken.
 */
export async function collectGarbage(): Promise<void> {
  const hasGrown = process.memoryUsage.rss() > collectedAtBytes + MAX_GROWTH_BYTES;
  if (hasGrown) await collectGarbageNow();
}

/** For the time between batches: records and decoded pages leave garbage that would outgrow a room. */
export async function collectGarbageIn(room: Room | undefined): Promise<void> {
  if (!room || room.bytes > TIGHT_ROOM_BYTES) return;
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  leastObjectBytes = Math.min(leastObjectBytes, heapUsed + arrayBuffers);
  const allowed = GARBAGE.bytes + GARBAGE.roomShare * room.bytes;
  if (heapUsed + arrayBuffers > leastObjectBytes + allowed) await collectGarbageNow();
}

/** For when much has just been let go. */
export async function collectGarbageNow(): Promise<void> {
  // This is the one way that needs no flag. The session stays inside the process, and opens no port.
  if (!process.features.inspector) return;
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => session.disconnect());
  collectedAtBytes = process.memoryUsage.rss();
  leastObjectBytes = Number.POSITIVE_INFINITY;
}
