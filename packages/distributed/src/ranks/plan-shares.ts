import type { ReadOptions, RunOptions } from "@pairmill/stream";
import { planBytes, planTraining, withRun } from "@pairmill/stream/internal";
import { RANK_OPTIONS } from "../options.ts";
import { refusePipes } from "../portable-plan.ts";
import { sharesOf } from "./shares.ts";

/** The options of {@link planShares}. */
export interface PlanSharesOptions
  extends ReadOptions,
    Pick<RunOptions, "shardSize" | "exclude" | "signal"> {}

/** What one rank would count. */
export interface ShareSummary {
  rank: number;
  /** The files that it reads in whole or in part, by their paths within the corpus. */
  files: string[];
  shards: number;
  /** As stored, before any decompressing. */
  storedBytes: number;
  /** Of the corpus's bytes, from 0 to 100. */
  percent: number;
}

/** The share of a corpus that each rank would count. It reads only the start of each file. */
export async function planShares(
  inputs: readonly string[],
  worldSize: number,
  options: PlanSharesOptions = {},
): Promise<ShareSummary[]> {
  RANK_OPTIONS.worldSize.check(worldSize, "worldSize");
  const { shardSize, exclude, signal } = options;
  const running = { shardSize, exclude, signal, allowPartial: true };
  const { plan } = await withRun(running, (run) => planTraining(inputs, options, run));
  refusePipes(plan);
  const total = Math.max(1, planBytes(plan));
  return sharesOf(plan, worldSize).map((share, rank) => ({
    rank,
    files: [...new Set(share.shards.map(({ file }) => plan.files.get(file).path))],
    shards: share.shards.length,
    storedBytes: planBytes(share),
    percent: (100 * planBytes(share)) / total,
  }));
}
