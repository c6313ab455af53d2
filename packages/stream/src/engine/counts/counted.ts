import { addCounts, type Counts } from "@pairmill/core/internal";
import type { TextTotals } from "../../corpus/documents/totals.ts";
import { sumTotals } from "../../corpus/documents/totals.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import type { Phase } from "../run/events.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { readBlocks } from "./counts-file.ts";
import { type CountsFile, withoutCovers } from "./info.ts";
import { bytesOf, FAN_IN, groupsOf, mergeGroups } from "./merge-groups.ts";

/** Text that was counted, and how to read it again. */
export interface CountedText {
  job: Job;
  plan: Plan;
  /** The bytes of text that it gave. */
  bytes: number;
  /** How many times it counts. */
  weight: number;
}

/** Word counts, as the files that add up to them. */
export interface Counted {
  files: CountsFile[];
  /** The text bytes of the files that were found in the checkpoint. */
  bytesReused: number;
  /** Where a mix has weighted them: the text that they stand for. */
  weightedBytes?: number;
  /** What was counted. It leaves out the counts files among the inputs. */
  texts?: CountedText[];
  /** Names these counts, however the work was shared out. Null if they came from a pipe. */
  key: string | null;
  /** Names the same inputs and settings, whatever the inputs hold. */
  family: string;
}

export function sumCounted(parts: readonly Counted[]): Counted {
  const keys = parts.map((part) => part.key);
  return {
    files: parts.flatMap((part) => part.files),
    bytesReused: parts.reduce((sum, part) => sum + part.bytesReused, 0),
    weightedBytes: parts.reduce((sum, part) => sum + bytesBehind(part), 0),
    texts: parts.flatMap((part) => part.texts ?? []),
    key: keys.includes(null) ? null : keyOf(keys),
    family: keyOf(parts.map((part) => part.family)),
  };
}

export const bytesBehind = (counted: Counted): number =>
  counted.weightedBytes ?? sumTotals(counted.files).bytes;

/** What a run's summary says of them. */
export function totalsOf({ files, bytesReused }: Counted): TextTotals & { bytesReused: number } {
  return { ...sumTotals(files), bytesReused };
}

/** The sum as one sorted stream, and the bytes behind it. */
export async function openSum(
  counted: Counted,
  phase: Phase,
  run: LocalRun,
): Promise<{ counts: Counts; bytes: number }> {
  const files = await fewerFiles(counted.files, FAN_IN, phase, run);
  const bytes = bytesOf(files);
  const onRead = meter(phase, bytes, run);
  return { counts: addCounts(files.map((file) => readBlocks(file, onRead))), bytes };
}

/** Merges files as a tree into temporary ones, until at most `most` are left. It drops their coverage. */
export async function fewerFiles(
  given: CountsFile[],
  most: number,
  phase: Phase | undefined,
  run: LocalRun,
): Promise<CountsFile[]> {
  let files = given.map(withoutCovers);
  const originals = new Set(files);
  while (files.length > most) {
    const replaces = (file: CountsFile): boolean => !originals.has(file);
    const target = { folder: await run.resources.tempFolder(), durable: false, replaces, phase };
    const merges = Math.min(run.resources.threads, 8, most);
    files = await mergeGroups(groupsOf(files, merges), target, run);
  }
  return files;
}

/** For `readBlocks`: reports progress, and stops on the run's signal. */
export function meter(phase: Phase, totalBytes: number, run: LocalRun): (bytes: number) => void {
  let done = 0;
  return (bytes) => {
    run.signal?.throwIfAborted();
    done += bytes;
    run.reporter.progress(phase, done, totalBytes);
  };
}
