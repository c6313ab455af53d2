import { PairmillError } from "@pairmill/core";
import {
  fingerprintOf,
  type InputFile,
  isPipe,
  type Job,
  keyOf,
  type Launch,
  layoutOf,
  type Plan,
  type ResumableRun,
  showLocation,
} from "@pairmill/stream/internal";

/** Enough to hide the latency of a remote store. */
const FILES_AT_ONCE = 32;

export function refusePipes({ files }: Plan): void {
  const pipe = files.find(isPipe);
  if (!pipe) return;
  const message = `${showLocation(pipe.location)} can be read only once, so machines cannot share it`;
  throw new PairmillError("INVALID_OPTION", message, {
    hint: "save it first: `pairmill partition - --parts N -o DIR` deals it into files",
  });
}

/** The plan with its files known by content, so that its counts fit a copy on any machine. */
export async function portablePlan(plan: Plan, run: ResumableRun): Promise<Plan> {
  refusePipes(plan);
  const files: InputFile[] = [];
  while (files.length < plan.files.length) {
    run.signal?.throwIfAborted();
    const group = plan.files.slice(files.length, files.length + FILES_AT_ONCE);
    const known = group.map(async (file) => ({ ...file, fingerprint: await fingerprintOf(file) }));
    files.push(...(await Promise.all(known)));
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

/** Where the machines of a cluster leave their counts. */
export function sharedCheckpoint(run: ResumableRun): string {
  if (run.checkpoint) return run.checkpoint.location;
  throw new PairmillError("INVALID_OPTION", "a cluster hands its counts over in a checkpoint", {
    hint: "pass --checkpoint with a folder or an s3:// location that every machine can reach",
  });
}
