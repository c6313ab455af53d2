import { setImmediate } from "node:timers/promises";

const SLICE_MS = 20;

let sliceEndsMs = 0;

/**
 * Whether the event loop has waited too long. Local files are read with synchronous calls, which
 * cost a tenth of a trip through the thread pool, so loops over them must yield explicitly.
 */
export function shouldYield(): boolean {
  return performance.now() > sliceEndsMs;
}

export async function yieldToEventLoop(signal?: AbortSignal): Promise<void> {
  await setImmediate();
  sliceEndsMs = performance.now() + SLICE_MS;
  signal?.throwIfAborted();
}
