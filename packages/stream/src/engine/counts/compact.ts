import { keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import type { CountsFile } from "./info.ts";
import { groupsOf, type MergeTarget, mergeGroups } from "./merge-groups.ts";

/** Up to this many files for the same inputs are cheaper to add as they are read. */
const MAX_ALIKE = 8;

/**
 * Replaces the files that cover parts of the same inputs with a few. Other files are left apart, so
 * that a changed input costs no more than its own group.
 */
export async function compact(
  files: readonly CountsFile[],
  destination: Pick<MergeTarget, "folder" | "durable">,
  run: LocalRun,
): Promise<CountsFile[]> {
  const byInputs = new Map<string, CountsFile[]>();
  for (const file of files) {
    const inputs = keyOf(file.covers.map((cover) => cover.location ?? cover.path));
    byInputs.set(inputs, [...(byInputs.get(inputs) ?? []), file]);
  }
  const groups = [...byInputs.values()].flatMap((alike) => {
    if (alike.length <= MAX_ALIKE) return alike.map((file) => [file]);
    const merges = Math.min(run.resources.threads, Math.floor(alike.length / MAX_ALIKE), MAX_ALIKE);
    return groupsOf(alike, merges);
  });
  if (groups.length === files.length) return [...files];
  const target = { ...destination, replaces: () => true, phase: "count" } as const;
  return compact(await mergeGroups(groups, target, run), destination, run);
}
