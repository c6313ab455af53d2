import type { Cluster } from "@pairmill/stream";
import { countShare } from "@pairmill/stream/internal";
import type { RankOptions } from "../options.ts";
import { launchOf, portablePlan } from "../portable-plan.ts";
import { identifyRank, type RankIdentity } from "./identity.ts";
import { assignShare } from "./shares.ts";

/**
 * Makes `countCorpus` count one rank's share into its file, for ranks that have no storage in
 * common. `mergeCounts` and `trainCorpus` take the files, and name any rank's that is missing.
 *
 * @example
 * ```ts
 * const cluster = rankShare({ rank: 2, worldSize: 8 });
 * await countCorpus(["corpus"], `rank-${cluster.rank}.counts`, { cluster });
 * ```
 */
export function rankShare(options: RankOptions = {}): Cluster & Omit<RankIdentity, "leads"> {
  const identity = identifyRank(options);
  return {
    ...identity,
    leads: true,
    keepsShare: true,
    async count(job, local, run) {
      const plan = await portablePlan(local, run);
      const label = { ...launchOf(job, plan, identity.worldSize), ranks: [identity.rank] };
      return countShare(job, assignShare(plan, identity, run), run, { label });
    },
  };
}
