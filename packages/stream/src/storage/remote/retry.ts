import type { IncomingHttpHeaders } from "node:http";
import { setTimeout } from "node:timers/promises";
import { RequestError } from "./request-error.ts";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 20_000;
/** The window of the Hub's rate limits. */
const LONGEST_ASKED_WAIT_MS = 300_000;

export interface Retrying {
  /** How often to try a request that fails like this. */
  maxAttempts(error: RequestError): number;
  signal?: AbortSignal;
}

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  retrying: Retrying,
): Promise<Result> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      await backOff(error, failures, retrying);
    }
  }
}

/** Waits before another attempt, or throws if there should be none. `failures` counts this one. */
export async function backOff(
  error: unknown,
  failures: number,
  { maxAttempts, signal }: Retrying,
): Promise<void> {
  signal?.throwIfAborted();
  if (!(error instanceof RequestError && error.isRetryable)) throw error;
  if (failures >= maxAttempts(error)) throw error;
  // Jitter keeps the threads and ranks that failed together from coming back together.
  const waitMs =
    error.retryAfterMs === undefined
      ? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1)) * (1 - Math.random() / 2)
      : Math.min(LONGEST_ASKED_WAIT_MS, error.retryAfterMs) * (1 + Math.random() / 20);
  await setTimeout(waitMs, undefined, { signal }).catch(() => {});
  signal?.throwIfAborted();
}

/** From `Retry-After`, or from a `RateLimit` such as `"api";r=0;t=55` with nothing remaining. */
export function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const after = headers["retry-after"] ?? "";
  if (/^\d+$/.test(after)) return 1000 * Number(after);
  const untilMs = Date.parse(after) - Date.now();
  if (untilMs > 0) return untilMs;
  const seconds = /;\s*r=0\s*;\s*t=(\d+)/.exec(String(headers.ratelimit))?.[1];
  // The seconds are rounded down.
  return seconds === undefined ? undefined : 1000 * (Number(seconds) + 1);
}
