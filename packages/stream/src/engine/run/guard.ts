import type { Inputs } from "../count/count-inputs.ts";
import type { Run } from "./run.ts";

/**
 * Looks at a run before it counts. It is opaque: pass `earlyWarning` of `@pairmill/estimate`, and
 * do not implement it.
 */
export interface Guard {
  /** @internal What it finds goes to `run.say`. */
  check(inputs: Inputs, run: Run): Promise<void>;
}
