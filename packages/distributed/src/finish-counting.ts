import { formatBytes } from "@pairmill/core";
import {
  type Counted,
  countPlan,
  type JobCounts,
  type Plan,
  planBytes,
  type ResumableRun,
} from "@pairmill/stream/internal";

/**
 * The leader's last step, which makes every cluster exact. It picks counts files that do not
 * overlap, and counts whatever they leave out, such as the text of a corrupt file. `freshBytes` is
 * the text that the cluster has just counted, which is not reported as reused.
 */
export async function finishCounting(
  saved: JobCounts,
  plan: Plan,
  run: ResumableRun,
  freshBytes: number,
): Promise<Counted> {
  const total = planBytes(plan);
  // The progress stays at 100% while the files are verified.
  const onProgress = (done: number): void => run.reporter.progress("count", done || total, total);
  const counted = await countPlan(saved.job, plan, run, { saved, onProgress });
  if (counted.freshBytes > 0) {
    const size = formatBytes(counted.freshBytes);
    run.reporter.say("note", `Counted ${size} here that no other machine's counts covered`);
  }
  return { ...counted, bytesReused: Math.max(0, counted.bytesReused - freshBytes) };
}
