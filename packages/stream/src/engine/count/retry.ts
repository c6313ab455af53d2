// Two runs may share a checkpoint. Each merges small counts files into larger ones, so one may
// remove a file that the other has picked and not yet read. Picking again finds the merged file.
import { PairmillError } from "@pairmill/core";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import type { ResumableRun } from "../run/run.ts";

const MAX_ATTEMPTS = 5;

export function isRetryable(error: unknown, attempt: number, run: ResumableRun): boolean {
  const hasVanished = error instanceof PairmillError && error.reason === "vanished";
  return hasVanished && run.checkpoint !== undefined && attempt < MAX_ATTEMPTS;
}

/** Runs work that counts a plan and uses its counts, again if a counts file vanishes meanwhile. */
export async function againIfVanished<Result>(
  plan: Plan,
  run: ResumableRun,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isRetryable(error, attempt, run) || plan.files.some(isPipe)) throw error;
    }
  }
}
