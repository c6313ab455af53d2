import { PairmillError } from "@pairmill/core";
import type { Cluster } from "@pairmill/stream";
import {
  type CountsFile,
  jobFolder,
  keyOf,
  type Plan,
  pickCounts,
  planBytes,
  type ResumableRun,
  showLocation,
} from "@pairmill/stream/internal";
import { finishCounting } from "../finish-counting.ts";
import type { WaitOptions } from "../options.ts";
import { portablePlan, sharedCheckpoint } from "../portable-plan.ts";
import { timeoutMsOf } from "../waiting.ts";
import { countParcels, type Heading, mergeParcels } from "./parcels.ts";
import { Pool } from "./pool.ts";
import { Server } from "./server.ts";

/** A run takes one to count and one for each level of merging. After these, it does the rest itself. */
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
      const heading = { job, checkpoint: sharedCheckpoint(run), quietMs: Math.ceil(timeoutMs / 2) };
      const plan = await portablePlan(local, run);
      const freshBytes = await Pool.with(server, timeoutMs, run, async (pool) => {
        await coordinate(pool, heading, plan, run);
        return pool.freshBytes;
      });
      return finishCounting(job, plan, run, freshBytes);
    },
  };
}

/**
 * The checkpoint is the only record of what is done, and the queue only a means of getting more
 * done. Each round looks at the one and fills the other, so either side may be lost at any time.
 */
async function coordinate(
  pool: Pool,
  heading: Heading,
  plan: Plan,
  run: ResumableRun,
): Promise<void> {
  const total = planBytes(plan);
  const checked = new Map<string, CountsFile>();
  /** What the checkpoint held before each round that the workers finished. */
  const history: string[] = [];
  while (history.length < MAX_ROUNDS) {
    const { files, covered } = await pickCounts(
      jobFolder(heading.checkpoint, heading.job),
      plan.files,
      {
        tidy: false,
        isTrusting: true,
        checked,
        warn: (message) => run.reporter.say("warning", message),
        signal: run.signal,
      },
    );
    const counting = countParcels(heading, plan, covered);
    const parcels = counting.length > 0 ? counting : mergeParcels(heading, files);
    if (parcels.length === 0) return;
    const state = keyOf(files.map(({ location }) => location).sort());
    if (state === history.at(-2)) throw notShared(heading.checkpoint);

    const before = parcels.reduce((done, { bytes }) => done - bytes, total);
    run.reporter.progress("count", before, total);
    if (
      await pool.carryOut(parcels, (bytes) => run.reporter.progress("count", before + bytes, total))
    )
      history.push(state);
  }
}

function notShared(checkpoint: string): PairmillError {
  return new PairmillError(
    "MISMATCH",
    `the workers have finished, but their counts are not in ${showLocation(checkpoint)}`,
    {
      hint: "pass --checkpoint with a folder or an s3:// location that is the same one on every machine",
    },
  );
}
