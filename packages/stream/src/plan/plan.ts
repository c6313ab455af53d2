/**
 * A stretch of one file, `[start, end)`, in positions that mean the same whatever the shard size,
 * chunk size or thread count, so that ranges from different runs can be compared and added.
 *
 * In a seekable file the format picks the unit (bytes, rows). Any position may bound a range: the
 * reader moves both bounds to the next place where the file can be cut. In any other file, a
 * position is the number of text bytes plus the number of finished documents before it.
 */
export type Range = [start: number, end: number];

/** The end of a file's last range, as its length may be unknown. `[0, END]` is a whole file. */
export const END: number = Number.MAX_SAFE_INTEGER;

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

interface FileDetails {
  /** The size of a byte-order mark at its start. */
  bomBytes?: number;
  /** The keys that lead to the text of its records. */
  field?: string[];
  /** The size of the write-ahead log beside a database. */
  logBytes?: number;
  /** The compression and archives around it, or around its first member, outermost first. */
  wrappers?: string[];
}

/** Whether it is stdin or another pipe, which can be read only once. */
export function isPipe(file: Pick<InputFile, "version">): boolean {
  return file.version === "";
}

export const storedBytesOf = (files: readonly { size: number }[]): number =>
  files.reduce((sum, { size }) => sum + size, 0);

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
  files: InputFile[];
  /** In file order, then range order. A file's ranges tile `[0, END]`. */
  shards: Shard[];
  /** The `path`s of the text files that each of the named inputs added. */
  inputs?: { location: string; paths: string[] }[];
  /** What the user should be told: a field that was detected, files that were left out. */
  notes: string[];
}
