import type { Counts } from "@pairmill/core/internal";
import type { LocalRun } from "../run/run.ts";
import { writeCounts } from "./counts-file.ts";
import type { CountsFile, CountsInfo } from "./info.ts";
import { newCountsLocation } from "./locations.ts";

/** Writes a counts file that lasts as long as the run. */
export async function writeTemporary(
  counts: Counts,
  info: Omit<CountsInfo, "distinctWords">,
  run: LocalRun,
): Promise<CountsFile> {
  const location = newCountsLocation(await run.resources.tempFolder(), run.id);
  return writeCounts(location, counts, info, { durable: false });
}
