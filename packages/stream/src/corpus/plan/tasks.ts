import type { InputFile } from "../files/input-file.ts";
import type { PackedList } from "../files/packed-list.ts";
import { type Range, subtract } from "../files/ranges.ts";
import type { Plan } from "./plan.ts";

/** The ranges of one shard that are still to be read. */
export interface Task {
  file: InputFile;
  ranges: Range[];
  /** The stored bytes of the shard. */
  bytes: number;
}

export const taskBytes = (tasks: PackedList<Task>): number =>
  tasks.reduce((sum, task) => sum + task.bytes, 0);

/** What is left of each shard, given what is covered of each file. */
export function missingTasks(
  { files, shards }: Plan,
  covered: readonly Range[][] = [],
): PackedList<Task> {
  return shards.flatMap(({ file, range, bytes }) => {
    const ranges = subtract(range, covered[file] ?? []);
    return ranges.length === 0 ? [] : [{ file: files.get(file), ranges, bytes }];
  });
}
