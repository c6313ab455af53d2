import { addCounts, type Counts } from "@pairmill/core/internal";
import type { Phase } from "../run/events.ts";
import { keyOf } from "../run/job.ts";
import type { Run } from "../run/run.ts";
import { bytesOf, FAN_IN, groupsOf, mergeGroups } from "./compact.ts";
import { readBlocks } from "./counts-file.ts";
import type { CountsFile } from "./info.ts";

/** Word counts, as the files that add up to them. */
export interface Counted {
  files: CountsFile[];
  /** The text bytes of the files that were found in the checkpoint. */
  bytesReused: number;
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
    key: keys.includes(null) ? null : keyOf(keys),
    family: keyOf(parts.map((part) => part.family)),
  };
}

/** The sum as one sorted stream, and the bytes behind it. Many files are first merged as a tree. */
export async function openSum(
  counted: Counted,
  phase: Phase,
  run: Run,
): Promise<{ counts: Counts; bytes: number }> {
  const originals = new Set(counted.files);
  let { files } = counted;
  while (files.length > FAN_IN) {
    const replaces = (file: CountsFile): boolean => !originals.has(file);
    const target = { folder: await run.tempFolder(), durable: false, replaces, phase };
    files = await mergeGroups(groupsOf(files, Math.min(run.threads, 8)), target, run);
  }
  const bytes = bytesOf(files);
  let done = 0;
  const onRead = (read: number): void => {
    run.signal?.throwIfAborted();
    done += read;
    run.progress(phase, done, bytes);
  };
  return { counts: addCounts(files.map((file) => readBlocks(file, onRead))), bytes };
}
