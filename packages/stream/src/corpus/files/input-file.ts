import type { Range } from "./ranges.ts";

/** A file of the corpus, with all that a thread needs to read it. Plain JSON. */
export interface InputFile {
  /** An absolute path, a URL, or `-` for stdin. */
  location: string;
  /** Relative to the corpus, with `/`: unique in a plan, and the same at any mount point. */
  path: string;
  /** Stored bytes; 0 for stdin. */
  size: number;
  /** As in `StoredFile`. */
  version: string;
  /**
   * The name of its format; `counts` for word counts, which have no shards; or `auto` for a pipe
   * whose format is detected as it is read.
   */
  format: string;
  /** How many positions it has, or null if it can only be read from its start. */
  length: number | null;
  /** What its format learned while planning. */
  details?: FileDetails;
  /** The memory that one thread needs to read it, where its format knows: a window, a row group. */
  readerBytes?: number;
  /** Set in a cluster, where files are known by path, size and this, not by location and version. */
  fingerprint?: string;
}

/** What a dataset's card says of how its files are written. */
export interface Declared {
  /** The columns of a CSV file that has no header. */
  columnNames?: string[];
  delimiter?: string;
  /** The key of a JSON file's one object under which its records are listed. */
  recordsAt?: string;
}

/** A part of a dataset. Null is the default one. */
export interface Choice {
  subset: string | null;
  split: string | null;
}

/** Which members of an archive to read. By default, all but the usual clutter. */
export interface MemberPlan {
  /** Those that planning chose, by their order in the archive. */
  members?: Range[];
  /** What is wanted of an archive that planning did not list. */
  choices?: Choice[];
  /** Whether the members are a tree of source code, whose JSON files may be text. */
  isSourceTree?: boolean;
}

interface FileDetails extends MemberPlan {
  declared?: Declared;
  /** The size of a byte-order mark at its start. */
  bomBytes?: number;
  /** The steps that lead to the text of its records: keys, and null for each element of a list. */
  field?: (string | null)[];
  /** The other text fields, if there are several. Saved counts hash one field in the form above. */
  furtherFields?: (string | null)[][];
  /** The size of the write-ahead log beside a database. */
  logBytes?: number;
  /** The compression and archives around it, or around its first member, outermost first. */
  wrappers?: string[];
  /**
   * Names each change to a reader that may give this file other text than an earlier release did.
   * Saved counts are tied to a hash of these details, so those from before are not reused.
   */
  revisions?: string[];
}

/** Whether it is stdin or another pipe, which can be read only once. */
export function isPipe(file: Pick<InputFile, "version">): boolean {
  return file.version === "";
}

export function isArchive({ details }: Pick<InputFile, "details">): boolean {
  return details?.wrappers?.some((name) => name === "tar" || name === "zip") ?? false;
}

export function storedBytesOf(files: Iterable<{ size: number }>): number {
  let sum = 0;
  for (const { size } of files) sum += size;
  return sum;
}

/** Undefined for a pipe, and for a file that may be compressed. UTF-8 may be longer than another encoding. */
export function mostTextIn(file: InputFile): number | undefined {
  const isPacked = file.details?.wrappers || file.format === "parquet" || file.format === "arrow";
  return isPacked || isPipe(file) ? undefined : file.size * (file.length === null ? 3 : 1);
}
