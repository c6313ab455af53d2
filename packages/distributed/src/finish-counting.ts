import { formatBytes } from "@pairmill/core";
import {
  type Counted,
  type CountsFile,
  countPlan,
  type Job,
  type Plan,
  planBytes,
  type ResumableRun,
  sumTotals,
} from "@pairmill/stream/internal";

/**
 * A leader's last step, which makes every cluster exact: it picks counts files that do not overlap,
 * and itself counts whatever they leave out, as when one was damaged or work was done twice.
 * `freshBytes` is the text that the cluster has just counted, and so does not pass as reused.
 */
export async function finishCounting(
  job: Job,
  plan: Plan,
  run: ResumableRun,
  freshBytes: number,
  checked?: Map<string, CountsFile>,
): Promise<Counted> {
  const total = planBytes(plan);
  const counted = await countPlan(job, plan, run, {
    checked,
    // The files are read through first, and the bar should not fall back to nothing meanwhile.
    onProgress: (done) => run.reporter.progress("count", done || total, total),
  });
  const leftBytes = sumTotals(counted.files).bytes - counted.bytesReused;
  if (leftBytes > 0)
    run.reporter.say(
      "note",
      `Counted ${formatBytes(leftBytes)} here that no other machine's counts covered`,
    );
  return { ...counted, bytesReused: Math.max(0, counted.bytesReused - freshBytes) };
}
