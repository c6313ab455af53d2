// Where counts files lie, in a checkpoint or a temporary folder.

import { joinLocation, nameOf } from "../../storage/location.ts";
import type { StoredFile } from "../../storage/storage.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type Job, keyOf } from "../run/job.ts";

/** The run that wrote it, then a part of its own. Nothing with another name is ever deleted. */
export const SAVED_NAME = /^[0-9a-f]{8}-[0-9a-f]{12}\.counts$/;

export function jobFolder(checkpoint: string, job: Job): string {
  return joinLocation(joinLocation(checkpoint, "counts"), keyOf(job));
}

export function newCountsLocation(folder: string, runId: string): string {
  return joinLocation(folder, `${runId}-${crypto.randomUUID().slice(-12)}.counts`);
}

/** The counts files below a checkpoint, or below one job's folder, unopened. */
export async function listCounts(folder: string): Promise<StoredFile[]> {
  const files = await storageFor(folder).list(folder);
  return files.filter(({ location }) => SAVED_NAME.test(nameOf(location)));
}
