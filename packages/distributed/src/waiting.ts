import { setTimeout } from "node:timers/promises";
import { checkOptions } from "@pairmill/core/internal";
import { WAIT_OPTIONS, type WaitOptions } from "./options.ts";

/** Node's timers hold no more. */
const MAX_MS = 2 ** 31 - 1;

export function millisecondsOf(seconds: number): number {
  return Math.min(MAX_MS, Math.ceil(1000 * seconds));
}

export function timeoutMsOf(options: WaitOptions): number {
  return millisecondsOf(checkOptions(WAIT_OPTIONS, options).waitTimeout);
}

/** Sleeps, or throws the signal's own reason. */
export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** The promise's outcome, or an error if it takes longer. */
export async function within<Result>(ms: number, promise: Promise<Result>): Promise<Result> {
  const done = new AbortController();
  const late = setTimeout(Math.min(MAX_MS, ms), undefined, { signal: done.signal }).then(() => {
    throw new Error("it does not answer");
  });
  return Promise.race([promise, late]).finally(() => done.abort());
}
