import { invalidOption, type TrainSettings } from "@pairmill/core/internal";
import type { Plan } from "../../corpus/plan/plan.ts";
import type { Counted } from "../counts/counted.ts";
import { type Job, keyOf } from "../run/job.ts";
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
  /**
   * @internal Runs work in which the leader counts its plans again, in passes. The other machines
   * then stay to take their shares. `key` names the work, and is the same on all of them.
   */
  withPasses?<Result>(key: string, run: ResumableRun, work: () => Promise<Result>): Promise<Result>;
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

/** Runs the counting and learning of some tokenizers, with the cluster kept for any superwords. */
export function withPasses<Result>(
  trainings: readonly TrainSettings[],
  plans: readonly Plan[],
  run: ClusterRun,
  work: () => Promise<Result>,
): Promise<Result> {
  const settings = trainings.filter(({ learning }) => learning.superwords);
  if (settings.length === 0 || !run.cluster?.withPasses) return work();
  const corpora = plans.map(({ files }) => files.map(({ path, size }) => [path, size]));
  const key = keyOf([settings.map(({ words, learning }) => [words, learning]), corpora]);
  return run.cluster.withPasses(key, run, work);
}
