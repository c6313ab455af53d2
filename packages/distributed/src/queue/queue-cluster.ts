import { PairmillError } from "@pairmill/core";
import type { Cluster } from "@pairmill/stream";
import {
  type JobCounts,
  keyOf,
  type Plan,
  planBytes,
  type ResumableRun,
  showLocation,
} from "@pairmill/stream/internal";
import { finishCounting } from "../finish-counting.ts";
import type { WaitOptions } from "../options.ts";
import { portablePlan, sharedCounts } from "../portable-plan.ts";
import { timeoutMsOf } from "../waiting.ts";
import type { OrderHeader } from "./order.ts";
import { Pool } from "./pool.ts";
import { Server } from "./server.ts";
import { countBatches, mergeBatches } from "./shard-batches.ts";

/** Counting takes one round, and so does each level of merging. The coordinator does what is left. */
const MAX_ROUNDS = 16;

/** The options of {@link queueCluster}. */
export interface QueueClusterOptions extends WaitOptions {}

/**
 * Leaves the counting to a pool of {@link runWorker}s on a Redis or Valkey server. They must reach
 * the inputs and the `checkpoint` at the same locations as this process does.
 *
 * @example
 * ```ts
 * const cluster = queueCluster("redis://queue.internal");
 * await trainCorpus(["/shared/corpus"], { cluster, checkpoint: await openCheckpoint("/shared/run") });
 * ```
 */
export function queueCluster(url: string, options: QueueClusterOptions = {}): Cluster {
  const server = new Server(url);
  const timeoutMs = timeoutMsOf(options);
  return {
    leads: true,
    async count(job, local, run) {
      const saved = sharedCounts(job, run);
      const plan = await portablePlan(local, run);
      const quietMs = Math.ceil(timeoutMs / 2);
      const header: OrderHeader = { job, checkpoint: saved.checkpoint.location, quietMs };
      if (Object.keys(run.revisions).length > 0) header.revisions = run.revisions;
      const freshBytes = await Pool.with(server, timeoutMs, run, async (pool) => {
        await coordinate(pool, header, saved, plan, run);
        return pool.freshBytes;
      });
      return finishCounting(saved, plan, run, freshBytes);
    },
  };
}

/**
 * The checkpoint is the only record of what is done. Each round reads it and queues what is
 * missing, so the coordinator and the queue may each be lost at any time.
 */
async function coordinate(
  pool: Pool,
  header: OrderHeader,
  saved: JobCounts,
  plan: Plan,
  run: ResumableRun,
): Promise<void> {
  const total = planBytes(plan);
  const onProgress = (left: number): void => run.reporter.progress("count", total - left, total);
  /** What the checkpoint held before each round that the workers finished. */
  const history: string[] = [];
  while (history.length < MAX_ROUNDS) {
    await saved.pick(plan, run, { verify: false });
    const counting = countBatches(header, plan, saved);
    const batches = counting.length > 0 ? counting : mergeBatches(header, saved);
    if (batches.length === 0) return;
    const state = keyOf(saved.files.map(({ location }) => location).sort());
    if (state === history.at(-2)) {
      const message = `the workers have finished, but their counts are not in ${showLocation(header.checkpoint)}`;
      throw new PairmillError("MISMATCH", message, {
        hint: "pass `checkpoint` with a folder or an s3:// location that is the same one on every machine",
      });
    }
    if (await pool.run(batches, onProgress)) history.push(state);
  }
}
