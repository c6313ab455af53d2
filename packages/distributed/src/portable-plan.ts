import { invalidOption } from "@pairmill/core/internal";
import {
  Folder,
  fingerprintOf,
  type InputFile,
  isPipe,
  type Job,
  JobCounts,
  keyOf,
  type Launch,
  layoutOf,
  PackedList,
  type Plan,
  type ResumableRun,
  showLocation,
} from "@pairmill/stream/internal";

/** Enough to hide the latency of a remote store. */
const FILES_AT_ONCE = 32;

export function refusePipes({ files }: Plan): void {
  const pipe = files.find(isPipe);
  if (!pipe) return;
  throw invalidOption(
    `${showLocation(pipe.location)} can be read only once, so machines cannot share it`,
    "save it first: `pairmill partition` splits it into files",
  );
}

/** Adds fingerprints, so that the counts match a copy of the corpus on any machine. */
export async function portablePlan(plan: Plan, run: ResumableRun): Promise<Plan> {
  refusePipes(plan);
  const files = new PackedList<InputFile>();
  while (files.length < plan.files.length) {
    run.signal?.throwIfAborted();
    const group = plan.files.slice(files.length, files.length + FILES_AT_ONCE);
    const known = group.map(async (file) => ({ ...file, fingerprint: await fingerprintOf(file) }));
    for (const file of await Promise.all(known)) files.push(file);
  }
  return { ...plan, files };
}

export function launchOf(job: Job, { files, shards }: Plan, worldSize: number): Launch {
  return {
    job: keyOf(job),
    corpus: keyOf(files.map((file) => [file.path, file.size, file.fingerprint, layoutOf(file)])),
    shards: keyOf(shards.map(({ file, range }) => [file, range[0]])),
    worldSize,
  };
}

/** The job's counts in the checkpoint that all machines share. */
export function sharedCounts(job: Job, run: ResumableRun): JobCounts {
  return new JobCounts(sharedFolder(run).location, job);
}

export function sharedFolder({ checkpoint }: ResumableRun): Folder {
  if (checkpoint) return new Folder(checkpoint.location);
  throw invalidOption(
    "a cluster needs a checkpoint to exchange its counts",
    "pass `checkpoint` with a folder or an s3:// location that every machine can reach",
  );
}
