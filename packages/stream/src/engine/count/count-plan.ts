import { sumTotals } from "../../corpus/documents/totals.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import { type Range, subtract } from "../../corpus/files/ranges.ts";
import { type Plan, planBytes } from "../../corpus/plan/plan.ts";
import { usesPaths } from "../../corpus/steps/step.ts";
import { showLocation } from "../../storage/location.ts";
import { compact } from "../counts/compact.ts";
import type { Counted } from "../counts/counted.ts";
import { layoutOf } from "../counts/info.ts";
import { jobFolder } from "../counts/locations.ts";
import { type PickContext, pickCounts } from "../counts/pick-counts.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { ResumableRun } from "../run/run.ts";
import { countTasks, type Destination, taskBytes } from "./count-tasks.ts";
import type { Task } from "./counting-thread.ts";

/** Small files share counts files, in groups of an eighth of the corpus or this, if that is less. */
const MAX_GROUP_BYTES = 2 ** 30;

/** How one machine of a cluster departs from a machine that is alone. */
export interface Sharing extends Partial<Pick<PickContext, "tidy" | "checked" | "wants">> {
  /** Told of the stored bytes that are done, in place of the run. */
  onProgress?(done: number): void;
}

/** Counts what the checkpoint does not hold of a plan's shards. */
export async function countPlan(
  job: Job,
  plan: Plan,
  run: ResumableRun,
  sharing: Sharing = {},
): Promise<Counted> {
  const { tidy = true, checked, wants } = sharing;
  const pipe = plan.files.find(isPipe);
  if (pipe && run.checkpoint) {
    run.reporter.say(
      "warning",
      `${showLocation(pipe.location)} can be read only once, so this run is not resumable`,
      "to resume, train from files; or run without a checkpoint",
    );
  }
  const destination = await destinationOf(job, plan, run);
  const total = pipe ? null : planBytes(plan);
  const progress =
    sharing.onProgress ?? ((done: number) => run.reporter.progress("count", done, total));
  progress(0);
  const saved = destination.durable
    ? await pickCounts(destination.folder, plan.files, {
        tidy,
        checked,
        wants,
        byPath: usesPaths(job.steps),
        warn: (message) => run.reporter.say("warning", message),
        onRead: () => progress(0),
        signal: run.signal,
      })
    : { files: [], covered: [] };

  const tasks = missingTasks(plan, saved.covered);
  let done = (total ?? 0) - taskBytes(tasks);
  const fresh = await countTasks(job, tasks, destination, run, (storedBytes) => {
    done += storedBytes;
    progress(done);
  });
  const all = [...saved.files, ...fresh];
  const files = tidy ? await compact(all, destination.folder, destination.durable, run) : all;
  return { files, bytesReused: sumTotals(saved.files).bytes, ...identityOf(job, plan) };
}

export async function destinationOf(job: Job, plan: Plan, run: ResumableRun): Promise<Destination> {
  if (!run.checkpoint || plan.files.some(isPipe)) {
    return {
      folder: await run.resources.tempFolder(),
      durable: false,
      groupBytes: Number.POSITIVE_INFINITY,
    };
  }
  const groupBytes = Math.min(MAX_GROUP_BYTES, planBytes(plan) / 8);
  return { folder: jobFolder(run.checkpoint.location, job), durable: true, groupBytes };
}

/** What is left of each shard, given what is covered of each file. */
export function missingTasks(plan: Plan, covered: readonly Range[][]): Task[] {
  return plan.shards.flatMap((shard) => {
    const ranges = subtract(shard.range, covered[shard.file] ?? []);
    return ranges.length === 0
      ? []
      : [{ file: plan.files[shard.file], ranges, bytes: shard.bytes }];
  });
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
