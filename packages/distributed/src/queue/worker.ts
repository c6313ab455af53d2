import { once } from "node:events";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { checkOptions } from "@pairmill/core/internal";
import { withRun } from "@pairmill/stream/internal";
import type { Job as QueueJob } from "bullmq";
import { type RunWorkerOptions, WORKER_OPTIONS } from "../options.ts";
import { failureOf, type Outcome } from "../outcome.ts";
import { millisecondsOf } from "../waiting.ts";
import { Allowlist } from "./allowlist.ts";
import { serveQueue } from "./serve-queue.ts";
import { loadBullmq, QUEUE_NAME, Server } from "./server.ts";

/** What one thread needs to count at a good speed. */
const SLOT_BYTES = 128 * 2 ** 20;
/** If more workers than this die on one order, the order is taken to be the cause. */
const MAX_DEATHS = 5;
/** How long a stopped worker may take to save its counts and return its orders to the queue. */
const SHUTDOWN_MS = 3000;

/**
 * Counts for any run whose cluster is a {@link queueCluster} on the same server, one order on each
 * thread. It goes on until `signal` is aborted; then it saves what it holds, hands the rest back to
 * the queue, and returns.
 *
 * @example
 * ```ts
 * const leaving = new AbortController();
 * process.once("SIGTERM", () => leaving.abort());
 * await runWorker("redis://queue.internal", { roots: ["/shared"], signal: leaving.signal });
 * ```
 */
export async function runWorker(url: string, options: RunWorkerOptions = {}): Promise<void> {
  const { signal = new AbortController().signal, onProgress } = options;
  const { roots, modules, lease } = checkOptions(WORKER_OPTIONS, options);
  const server = new Server(url);
  const leaseMs = millisecondsOf(lease);
  const { threads, memory } = await withRun(options, async (run) => run.resources);
  const allowlist = await Allowlist.open(roots ?? ["."], modules ?? []);
  const { Worker, WaitingError } = await loadBullmq();
  const redis = await server.connect(true, signal);

  const freeBytes = memory - process.memoryUsage.rss();
  const concurrency = Math.max(1, Math.min(threads, Math.floor(freeBytes / SLOT_BYTES)));
  const slots = [...Array(concurrency).keys()];
  const node = `worker ${hostname()}:${process.pid}`;
  const running = new Set<Promise<unknown>>();
  const warn = (message: string, hint?: string): void =>
    onProgress?.({ type: "warning", message, ...(hint && { hint }) });

  async function processJob(job: QueueJob, token: string | undefined): Promise<Outcome> {
    const slot = slots.shift() ?? 0;
    try {
      const memory = Math.max(1, process.memoryUsage.rss() + Math.floor(freeBytes / concurrency));
      const outcome = await serveQueue(job, allowlist, { ...options, threads: 1, memory });
      const spans = outcome.spans.map((span) => ({ ...span, thread: `thread ${slot}` }));
      return { node, freshBytes: outcome.freshBytes, spans };
    } catch (error) {
      if (signal.aborted) {
        await job.moveToWait(token);
        throw new WaitingError();
      }
      const failure = failureOf(error);
      warn(`an order failed: ${failure.message}`, failure.hint);
      throw new Error(JSON.stringify({ ...failure, node }));
    } finally {
      slots.push(slot);
    }
  }

  const worker = new Worker(
    QUEUE_NAME,
    (job, token) => {
      const work = processJob(job, token).finally(() => running.delete(work));
      running.add(work);
      return work;
    },
    {
      connection: redis,
      concurrency,
      lockDuration: leaseMs,
      stalledInterval: Math.ceil(leaseMs / 2),
      maxStalledCount: MAX_DEATHS,
      runRetryDelay: 500,
    },
  );
  // A lost connection fails again at every retry, so a repeated error is reported once.
  let lastProblem: string | undefined;
  worker.on("error", (error) => {
    const problem = server.describe(error);
    if (problem !== lastProblem && !signal.aborted)
      warn(`trouble with the queue at ${server.name}: ${problem}`);
    lastProblem = problem;
  });
  try {
    const stopped = signal.aborted ? Promise.resolve() : once(signal, "abort");
    await Promise.race([
      stopped,
      worker.waitUntilReady().catch((error) => Promise.reject(server.failure(error))),
    ]);
    const where = `${concurrency} ${concurrency === 1 ? "thread" : "threads"} under ${allowlist.roots.map((root) => root.location).join(", ")}`;
    onProgress?.({ type: "note", message: `Waiting for work from ${server.name}, with ${where}` });
    await stopped;
    await worker.pause(true);
    await Promise.race([
      Promise.allSettled(running),
      sleep(SHUTDOWN_MS, undefined, { ref: false }),
    ]);
  } finally {
    await worker.close(true);
    redis.disconnect();
  }
}
