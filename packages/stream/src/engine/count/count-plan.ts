import { sumTotals } from "../../corpus/documents/totals.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import { releaseIfMany } from "../../corpus/plan/listed-files.ts";
import { type Plan, planBytes } from "../../corpus/plan/plan.ts";
import { missingTasks, taskBytes } from "../../corpus/plan/tasks.ts";
import { usesPaths } from "../../corpus/steps/step.ts";
import { showLocation } from "../../storage/location.ts";
import { compact } from "../counts/compact.ts";
import type { Counted } from "../counts/counted.ts";
import { type CountsFile, layoutOf } from "../counts/info.ts";
import { JobCounts, type PickOptions } from "../counts/job-counts.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { ResumableRun } from "../run/run.ts";
import { countTasks, type Destination } from "./count-tasks.ts";

export interface CountOptions {
  /** The counts to reuse and add to. Default: the job's in the run's checkpoint, if it has one. */
  saved?: JobCounts;
  /** See `Destination`. Default: true in a checkpoint. */
  groupsFiles?: boolean;
  /** Takes the stored bytes that are done, in place of the run's reporter. */
  onProgress?(doneBytes: number): void;
}

export interface CountedPlan extends Counted {
  /** The bytes of text that were counted now, and not reused. */
  freshBytes: number;
}

/** Counts what the checkpoint lacks of a plan, and prunes and compacts what it holds. */
export async function countPlan(
  job: Job,
  plan: Plan,
  run: ResumableRun,
  options: CountOptions = {},
): Promise<CountedPlan> {
  const pipe = plan.files.find(isPipe);
  if (pipe && run.checkpoint) {
    run.reporter.say(
      "warning",
      `${showLocation(pipe.location)} can be read only once, so this run is not resumable`,
      "to resume, train from files; or run without a checkpoint",
    );
  }
  const { counted, destination } = await countMissing(job, plan, run, options, { prune: true });
  const files = await compact(counted.files, destination, run);
  return { ...counted, files };
}

/** Picks saved counts, unless `picking` is null, and counts the rest. The reused files are first. */
export async function countMissing(
  ...call: Parameters<typeof tryToCount>
): ReturnType<typeof tryToCount> {
  const [, , { resources }] = call;
  for (;;) {
    const { roomBytes } = resources;
    try {
      return await tryToCount(...call);
    } catch (error) {
      if (resources.roomBytes === roomBytes) throw error;
    }
  }
}

async function tryToCount(
  job: Job,
  plan: Plan,
  run: ResumableRun,
  options: CountOptions,
  picking: PickOptions | null,
): Promise<{ counted: CountedPlan; fresh: CountsFile[]; destination: Destination }> {
  const total = plan.files.some(isPipe) ? null : planBytes(plan);
  const checkpoint = total === null ? undefined : run.checkpoint;
  const {
    saved = checkpoint && new JobCounts(checkpoint.location, job),
    groupsFiles = saved !== undefined,
    onProgress = (done: number): void => run.reporter.progress("count", done, total),
  } = options;
  const folder = saved?.folder.location ?? (await run.resources.tempFolder());
  const destination = { folder, durable: saved !== undefined, groupsFiles };
  onProgress(0);
  if (picking) await saved?.pick(plan, run, { ...picking, onRead: () => onProgress(0) });
  await releaseIfMany(plan.files);

  const reused = saved?.files ?? [];
  const tasks = saved?.missing(plan) ?? missingTasks(plan);
  let done = (total ?? 0) - taskBytes(tasks);
  const fresh = await countTasks(job, plan, tasks, destination, run, (storedBytes) => {
    done += storedBytes;
    onProgress(done);
  });
  const [bytesReused, freshBytes] = [sumTotals(reused).bytes, sumTotals(fresh).bytes];
  const files = [...reused, ...fresh];
  const counted = { files, bytesReused, freshBytes, ...identityOf(job, plan) };
  return { counted, fresh, destination };
}

export function identityOf(
  job: Pick<Job, "reading" | "steps">,
  { files }: Plan,
): Pick<Counted, "key" | "family"> {
  const byPath = usesPaths(job.steps);
  const names = files.map(({ fingerprint, location, path }) =>
    fingerprint !== undefined ? path : byPath ? [location, path] : location,
  );
  const contents = files.map((file) => [
    file.size,
    file.fingerprint ?? file.version,
    layoutOf(file),
  ]);
  return {
    key: files.some(isPipe) ? null : keyOf([job, names, contents]),
    family: keyOf([job, names]),
  };
}
