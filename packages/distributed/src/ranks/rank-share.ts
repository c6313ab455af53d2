import type { Cluster } from "@pairmill/stream";
import {
  type CountsFile,
  countPlan,
  keyOf,
  noTotals,
  subtract,
  writeTemporary,
} from "@pairmill/stream/internal";
import type { RankOptions } from "../options.ts";
import { launchOf, portablePlan } from "../portable-plan.ts";
import { identifyRank, type RankIdentity } from "./identity.ts";
import { rangesIn, takeShare } from "./shares.ts";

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
      const share = takeShare(plan, identity, run);
      const held = rangesIn(share);
      // Ranks on one machine may have a checkpoint in common, and so may launches of other sizes.
      const wants = ({ covers }: CountsFile): boolean =>
        covers.every((cover) =>
          cover.ranges.every((range) => subtract(range, held(cover)).length === 0),
        );
      const counted = await countPlan(job, share, run, { tidy: false, wants });

      // A file of no words carries the rank's mark into the sum, even if its share is empty.
      const shares = [{ ...launchOf(job, plan, identity.worldSize), ranks: [identity.rank] }];
      const info = { words: job.words, covers: [], totals: noTotals(), shares };
      const mark = await writeTemporary([], info, run);
      return { ...counted, files: [...counted.files, mark], key: keyOf([counted.key, shares]) };
    },
  };
}
