import { setTimeout } from "node:timers/promises";
import { PairmillError } from "@pairmill/core";

/** How long a leader is patient. */
export interface WaitOptions {
  /** The seconds without news from the other machines after which it gives up. Default: 600. */
  waitTimeout?: number;
}

/** Node's timers hold no more. */
const MAX_MS = 2 ** 31 - 1;

export function millisecondsOf(flag: string, seconds: number): number {
  if (typeof seconds === "number" && seconds > 0)
    return Math.min(MAX_MS, Math.ceil(1000 * seconds));
  throw new PairmillError("INVALID_OPTION", `${flag} cannot be ${seconds}`, {
    hint: "give a number of seconds above 0",
  });
}

export function timeoutMsOf({ waitTimeout = 600 }: WaitOptions): number {
  return millisecondsOf("--wait-timeout", waitTimeout);
}

/** Sleeps, or throws the signal's own reason. */
export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
