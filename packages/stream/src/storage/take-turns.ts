import { setImmediate } from "node:timers/promises";

const TURN_MS = 20;

let turnEndsMs = 0;

/**
 * Whether the event loop is due a turn. Local files are read with synchronous calls, which cost a
 * tenth of a trip through the thread pool, so loops over them must give way by themselves.
 */
export function turnIsOver(): boolean {
  return performance.now() > turnEndsMs;
}

export async function giveWay(signal?: AbortSignal): Promise<void> {
  await setImmediate();
  turnEndsMs = performance.now() + TURN_MS;
  signal?.throwIfAborted();
}
