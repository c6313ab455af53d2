import type { InputFile } from "../files/input-file.ts";
import type { Notice } from "../files/notice.ts";
import type { PackedList } from "../files/packed-list.ts";
import type { Range } from "../files/ranges.ts";

/** A unit of work. A file that cannot be seeked is one shard. */
export interface Shard {
  /** An index into `Plan.files`. */
  file: number;
  range: Range;
  /** Its share of the file's stored bytes. */
  bytes: number;
}

/** What to read. It depends on the inputs, the read settings and the shard size alone. */
export interface Plan {
  files: PackedList<InputFile>;
  /** In file order, then range order. A file's ranges tile `[0, END]`. */
  shards: PackedList<Shard>;
  /** The `path`s of the text files that each of the named inputs added. */
  inputs?: { location: string; paths: PackedList<string> }[];
  /** What the user should be told: a field that was detected, files that were left out. */
  notes: Notice[];
}

export const planBytes = (plan: Plan): number =>
  plan.shards.reduce((sum, shard) => sum + shard.bytes, 0);
