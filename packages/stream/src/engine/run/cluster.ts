import type { Plan } from "../../corpus/plan/plan.ts";
import type { Counted } from "../counts/counted.ts";
import type { Job } from "./job.ts";
import type { Run } from "./run.ts";

/**
 * Other machines that share the counting. It is opaque: get one from `rankCluster`, `rankShare` or
 * `queueCluster` of `@pairmill/distributed`, and do not implement it.
 */
export interface Cluster {
  /** Whether this machine goes on after counting. The others count their shares and are done. */
  readonly leads: boolean;
  /** @internal Whether it goes on with its own share alone, to write that to a counts file. */
  readonly keepsShare?: boolean;
  /** @internal In place of `countPlan`. A leader gets the whole plan's counts, others their own. */
  count(job: Job, plan: Plan, run: Run): Promise<Counted>;
}

/** Whether this machine ends up with one share of the counts, which may be empty. */
export function holdsOneShare(cluster: Cluster | undefined): boolean {
  return cluster !== undefined && (!cluster.leads || cluster.keepsShare === true);
}
