import type { Inputs } from "../count/count-inputs.ts";
import type { Run } from "./run.ts";

/** Looks at a run before it counts. `earlyWarning` of `@pairmill/estimate` is one. */
export interface Guard {
  /** @internal What it finds goes to `run.say`. */
  check(inputs: Inputs, run: Run): Promise<void>;
}
