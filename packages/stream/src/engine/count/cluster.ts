import { invalidOption } from "@pairmill/core/internal";
import type { Plan } from "../../corpus/plan/plan.ts";
import type { Counted } from "../counts/counted.ts";
import type { Job } from "../run/job.ts";
import type { ResumableRun } from "../run/run.ts";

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
  count(job: Job, plan: Plan, run: ResumableRun): Promise<Counted>;
}

/** A whole run: one that may also share its counting with other machines. */
export interface ClusterRun extends ResumableRun {
  readonly cluster: Cluster | undefined;
  /** Whether to go on when the counts files of some ranks are missing among the inputs. */
  readonly allowPartial: boolean;
}

/** Whether this machine ends up with one share of the counts, which may be empty. */
export function holdsOneShare(cluster: Cluster | undefined): boolean {
  return cluster !== undefined && (!cluster.leads || cluster.keepsShare === true);
}

export function checkCanLearn(cluster: Cluster | undefined): void {
  if (!cluster?.keepsShare) return;
  throw invalidOption(
    "a tokenizer cannot be learned from one rank's share",
    "count each share into a file and train on them all, or use rankCluster",
  );
}
