import type { ClusterRun } from "./cluster.ts";
import type { TrainingPlan } from "./plan-inputs.ts";

/**
 * Looks at a run before it counts. It is opaque: pass `earlyWarning` of `@pairmill/estimate`, and
 * do not implement it.
 */
export interface Guard {
  /** @internal What it finds goes to `run.reporter.say`. */
  check(inputs: TrainingPlan, run: ClusterRun): Promise<void>;
}
