import { PairmillError } from "@pairmill/core";
import type { RunOptions } from "@pairmill/stream";
import { withRun } from "@pairmill/stream/internal";
import type { Job as QueueJob } from "bullmq";
import type { Outcome } from "../outcome.ts";
import type { Allowlist } from "./allowlist.ts";
import { parseOrder } from "./order.ts";
import { runOrder } from "./run-order.ts";

const PROGRESS_MS = 250;

/** Serves one job of the queue: runs its order, reports its progress, and fails it if it stalls. */
export async function serveQueue(
  job: QueueJob,
  allowlist: Allowlist,
  options: RunOptions,
): Promise<Omit<Outcome, "node">> {
  const order = parseOrder(job.data);
  const { threads, memory, chunkSize, bufferSize, checkpointEvery, signal } = options;
  // `AbortSignal.any` would leak: a signal that lives for days keeps all those derived from it.
  const halt = new AbortController();
  const onAbort = (): void => halt.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", onAbort);

  let watchdog: NodeJS.Timeout | undefined;
  const stalled = new Promise<never>((_, reject) => {
    watchdog = setTimeout(() => {
      const error = new PairmillError("TIMEOUT", `nothing was read for ${order.quietMs / 1000}s`, {
        hint: "check the storage; if it is only slow, raise `waitTimeout`",
      });
      reject(error);
      halt.abort(error);
    }, order.quietMs);
  });
  let reportedMs = performance.now();
  const onProgress: RunOptions["onProgress"] = (event) => {
    if (event.type !== "progress") return options.onProgress?.(event);
    if (halt.signal.aborted) return;
    watchdog?.refresh();
    if (performance.now() - reportedMs < PROGRESS_MS) return;
    reportedMs = performance.now();
    job.updateProgress(event.done).catch(() => undefined);
  };
  const limits = { threads, memory, chunkSize, bufferSize, checkpointEvery };
  const work = withRun({ ...limits, signal: halt.signal, onProgress }, async (run) => ({
    freshBytes: await runOrder(order, job.attemptsStarted > 1, allowlist, run),
    spans: run.reporter.trace.spans,
  }));
  try {
    return await Promise.race([work, stalled]);
  } finally {
    halt.abort();
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", onAbort);
  }
}
