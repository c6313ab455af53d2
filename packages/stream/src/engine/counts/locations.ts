import { joinLocation } from "../../storage/location.ts";

/** The id of the run that wrote it, then one of its own. Files with other names are not ours. */
export const SAVED_NAME = /^[0-9a-f]{8}-[0-9a-f]{12}\.counts$/;

export function newCountsLocation(folder: string, runId: string): string {
  return joinLocation(folder, `${runId}-${crypto.randomUUID().slice(-12)}.counts`);
}
