import { noTotals } from "../../corpus/documents/totals.ts";
import { overlap, type Range, subtract, unite } from "../../corpus/files/ranges.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import { matcher } from "../counts/coverage.ts";
import type { CountsFile, Coverage } from "../counts/info.ts";
import { FAN_IN, groupsOf, mergeGroups } from "../counts/merge-groups.ts";
import type { Shares } from "../counts/shares.ts";
import { writeTemporary } from "../counts/write-temporary.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { ResumableRun } from "../run/run.ts";
import { type CountedPlan, type CountOptions, countMissing } from "./count-plan.ts";

export interface ShareOptions extends CountOptions {
  /** False if the caller knows that none of the share is saved. Default: true. */
  reuse?: boolean;
  /** Merges the new files until the leader can read those of this many machines in one pass. */
  machines?: number;
  /** For counts that go to a file of their own: they cover just the share, and carry this label. */
  label?: Shares;
}

/** Counts some of a plan's shards, while other machines count the rest. It prunes nothing. */
export async function countShare(
  job: Job,
  share: Plan,
  run: ResumableRun,
  options: ShareOptions,
): Promise<CountedPlan> {
  const { reuse = true, machines, label } = options;
  const ownRanges = rangesIn(share, job);
  const overlaps = ({ covers }: CountsFile): boolean =>
    covers.some((cover) => overlap(cover.ranges, ownRanges(cover)));
  const isInside = ({ covers }: CountsFile): boolean =>
    covers.every((cover) =>
      cover.ranges.every((range) => subtract(range, ownRanges(cover)).length === 0),
    );
  const picking = reuse ? { filter: label ? isInside : overlaps } : null;
  let { counted, fresh, destination } = await countMissing(job, share, run, options, picking);

  const reused = counted.files.slice(0, counted.files.length - fresh.length);
  const maxFiles = machines ? Math.max(1, Math.floor(FAN_IN / machines)) : fresh.length;
  const target = { ...destination, replaces: () => true };
  while (fresh.length > maxFiles) fresh = await mergeGroups(groupsOf(fresh, maxFiles), target, run);
  const files = [...reused, ...fresh];
  if (!label) return { ...counted, files };

  // A file with no words carries the label into the sum, even if the share is empty.
  const info = { words: job.words, covers: [], totals: noTotals(), shares: [label] };
  files.push(await writeTemporary([], info, run));
  return { ...counted, files, key: keyOf([counted.key, info.shares]) };
}

/** Finds the ranges that a share has of the file that a coverage belongs to. */
function rangesIn({ files, shards }: Plan, { words }: Job): (cover: Coverage) => Range[] {
  const indexOf = matcher(files, words);
  const ranges = Array.from({ length: files.length }, (): Range[] => []);
  for (const { file, range } of shards) ranges[file].push(range);
  const united = ranges.map(unite);
  return (cover) => united[indexOf(cover)] ?? [];
}
