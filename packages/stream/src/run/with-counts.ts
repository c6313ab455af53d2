import { PairmillError } from "@pairmill/core";
import { countInputs, type Inputs } from "../count/count-inputs.ts";
import type { Counted } from "../counts/counted.ts";
import { VANISHED } from "../counts/counts-file.ts";
import { isPipe } from "../plan/plan.ts";
import type { Run } from "./run.ts";

const ATTEMPTS = 5;

/**
 * Counts, and then uses the counts. Another run on the same checkpoint may replace a file in
 * between, and then this one picks its files again.
 */
export async function withCounts<Result>(
  inputs: Inputs,
  run: Run,
  use: (counted: Counted) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await use(await countInputs(inputs, run));
    } catch (error) {
      const hasVanished = error instanceof PairmillError && error.message.endsWith(VANISHED);
      if (!hasVanished || attempt === ATTEMPTS || !run.checkpoint || inputs.plan.files.some(isPipe))
        throw error;
    }
  }
}
