import { PairmillError } from "@pairmill/core";
import { formatBytes } from "@pairmill/core/internal";
import type { RunOptions } from "@pairmill/stream";
import { withRun } from "@pairmill/stream/internal";
import type { Job as QueueJob } from "bullmq";
import type { Outcome } from "../outcome.ts";
import { fulfil } from "./fulfil.ts";
import { parseOrder } from "./order.ts";
import type { Permits } from "./permits.ts";

const PROGRESS_MS = 250;

/** Carries an order out, reports its progress, and gives it up if it makes none. */
export async function attend(
  job: QueueJob,
  permits: Permits,
  options: RunOptions,
): Promise<Omit<Outcome, "node">> {
  const order = parseOrder(job.data);
  const { threads, memory, chunkSize, bufferSize, checkpointEvery, signal, onProgress } = options;
  // Not `AbortSignal.any`, of which a signal that lives for days would keep every one.
  const halt = new AbortController();
  const onAbort = (): void => halt.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", onAbort);

  let done = 0;
  let reportedMs = performance.now();
  let watchdog: NodeJS.Timeout | undefined;
  const stuck = new Promise<never>((_, reject) => {
    watchdog = setTimeout(() => {
      const error = new PairmillError("TIMEOUT", `nothing was read for ${order.quietMs / 1000}s`, {
        hint: "check the storage; if it is only slow, raise --wait-timeout",
      });
      reject(error);
      halt.abort(error);
    }, order.quietMs);
  });
  const onRead = (bytes: number): void => {
    done += bytes;
    if (halt.signal.aborted) return;
    watchdog?.refresh();
    if (performance.now() - reportedMs < PROGRESS_MS) return;
    reportedMs = performance.now();
    job.updateProgress(done).catch(() => undefined);
  };
  const settings: RunOptions = {
    threads,
    memory,
    chunkSize,
    bufferSize,
    checkpointEvery,
    signal: halt.signal,
    onProgress: (event) =>
      event.type === "progress" ? onRead(event.done - done) : onProgress?.(event),
  };
  const work = withRun(settings, async (run) => {
    const freshBytes = await fulfil(order, {
      permits,
      run,
      isRetry: job.attemptsStarted > 1,
      onRead,
    });
    const what =
      order.kind === "count"
        ? `Counted ${formatBytes(freshBytes)}`
        : `Merged ${order.names.length} counts files`;
    run.reporter.say("note", `${what} in ${run.reporter.summary().seconds.toFixed(1)}s`);
    return { freshBytes, spans: run.reporter.trace.spans };
  });
  try {
    return await Promise.race([work, stuck]);
  } finally {
    halt.abort();
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", onAbort);
  }
}
