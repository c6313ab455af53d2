import type { Cluster } from "@pairmill/stream";
import type { RankOptions, WaitOptions } from "../options.ts";
import { portablePlan, sharedCounts } from "../portable-plan.ts";
import { timeoutMsOf } from "../waiting.ts";
import { identifyRank, type RankIdentity } from "./identity.ts";
import { Rank, type RankState } from "./rank.ts";

/** The options of {@link rankCluster}. */
export interface RankClusterOptions extends RankOptions, WaitOptions {}

/**
 * Shares the counting among ranks that all make the same call, with a `checkpoint` that they all
 * reach. Each counts its share into the checkpoint; rank 0 waits for the rest, and goes on.
 *
 * @example
 * ```ts
 * const cluster = rankCluster(); // under srun, mpirun, torchrun or Kubernetes
 * const checkpoint = await openCheckpoint("/shared/run");
 * const { tokenizer } = await trainCorpus(["/shared/corpus"], { cluster, checkpoint });
 * if (tokenizer) await saveTokenizer(tokenizer, "out"); // on rank 0
 * ```
 */
export function rankCluster(options: RankClusterOptions = {}): Cluster & RankIdentity {
  const identity = identifyRank(options);
  const state: RankState = {
    ...identity,
    timeoutMs: timeoutMsOf(options),
    ledKeys: new Set(),
    loads: new Float64Array(identity.worldSize),
  };
  return {
    ...identity,
    async count(job, plan, run) {
      const saved = sharedCounts(job, run);
      return new Rank(state, saved, await portablePlan(plan, run), run).count();
    },
  };
}
