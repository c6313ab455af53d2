import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { describeFailure } from "./output/failure.ts";
import type { Reporter } from "./output/reporter.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
type Signal = (typeof SIGNALS)[number];

/** A stop is promised within five seconds, and the system needs one to free a large process. */
const SAVE_DEADLINE_MS = 4000;
/** `npx` and `timeout` pass on a signal that the process group has had already. */
const DUPLICATE_SIGNAL_MS = 100;

/**
 * Runs long work. SIGINT or SIGTERM aborts it, so that it saves what it holds, and then ends the
 * process. A second signal, or a save that takes too long, ends it there and then.
 */
export async function watchSignals(
  reporter: Reporter,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const controller = new AbortController();
  let first: { signal: Signal; atMs: number } | undefined;
  const onSignal = (signal: Signal): void => {
    if (first) {
      if (performance.now() - first.atMs > DUPLICATE_SIGNAL_MS) die(signal);
      return;
    }
    first = { signal, atMs: performance.now() };
    reporter.event({ type: "note", message: `Stopping on ${signal}; a second one stops at once` });
    setTimeout(() => {
      reporter.event({
        type: "warning",
        message: "gave up waiting for the save; earlier saves are intact",
      });
      die(signal);
    }, SAVE_DEADLINE_MS);
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    reporter.start();
    await work(controller.signal);
  } catch (error) {
    if (!first) throw error;
    if (error !== controller.signal.reason) reporter.fail(describeFailure(error));
  } finally {
    reporter.stop();
    if (!first) stopListening();
  }
  if (!first) return;
  // `process.exit` would wait for these too, but the deadline's timer could not fire meanwhile.
  while (isInSystemCall()) await sleep(10);
  process.exit(exitCodeOf(first.signal));
}

/** `process.exit` waits for threads and file operations; a signal's default action does not. */
function die(signal: Signal): never {
  stopListening();
  process.kill(process.pid, signal);
  // The first process of a container ignores signals that it does not handle.
  process.exit(exitCodeOf(signal));
}

/** Such as opening a named pipe that has no writer, which may never return. */
function isInSystemCall(): boolean {
  return process.getActiveResourcesInfo().some((resource) => resource.startsWith("FSReq"));
}

function stopListening(): void {
  for (const signal of SIGNALS) process.removeAllListeners(signal);
}

function exitCodeOf(signal: Signal): number {
  return 128 + constants.signals[signal];
}
