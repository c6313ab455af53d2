/** A file as a listing shows it. */
export interface StoredFile {
  /** An absolute path or a URL. */
  location: string;
  size: number;
  /** Changes whenever the content may: mtime and ctime, an ETag or a hash. Empty for a pipe. */
  version: string;
  modifiedMs: number;
  /** Where it really is, if symbolic links lead to it. */
  target?: string;
}

/** Starts the version of a file on a server that sends it only from its start. */
export const UNSEEKABLE = "unseekable:";

/** Whether a part of a file can be read without all that comes before it. */
export function isSeekable({ version }: Pick<StoredFile, "version">): boolean {
  return version !== "" && !version.startsWith(UNSEEKABLE);
}

export interface ListOptions {
  /** Picks files and folders below the location to leave out. Such a folder is never entered. */
  skip?: (location: string) => boolean;
  /** Asked once for each file below the location that is not skipped. */
  keeps?: (file: Pick<StoredFile, "location" | "target">) => boolean;
  /** Called for each entry that is neither a file nor a folder that can be entered. */
  onUnreadable?: (location: string, kind: UnreadableKind) => void;
  /**
   * Takes a refusal for absence, when looking for a file that may well not be there. A server that
   * allows no listing refuses to say that a file is missing.
   */
  isOptional?: boolean;
  signal?: AbortSignal;
}

type UnreadableKind = "broken link" | "link loop" | "special";

export type Listed = Pick<StoredFile, "size" | "version">;

export type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface PutOptions {
  /** Thousands of files may be on their way at once, and none has a `finalStart`. */
  isOneOfMany?: boolean;
  /** Whether the file must survive a power cut. Default: true. */
  durable?: boolean;
  /** Called at the end, for bytes that overwrite the start: a header with a length. */
  finalStart?: () => Uint8Array;
  signal?: AbortSignal;
}

export const DEFAULT_CHUNK_BYTES: number = 256 * 1024;

/** Where files live. Locations are absolute paths or URLs; failures are `PairmillError`s. */
export interface Storage {
  /** The file at `location`, or every file below it, sorted. Empty if there is nothing. */
  list(location: string, options?: ListOptions): Promise<StoredFile[]>;
  /**
   * The bytes from `start` up to `end` or the end of the file, in chunks of about `chunkBytes`.
   * A chunk is valid until the next one is asked for or the loop is left. It fails if
   * the file is no longer as it was `listed`.
   */
  get(
    location: string,
    start?: number,
    end?: number,
    chunkBytes?: number,
    listed?: Listed,
  ): AsyncIterable<Uint8Array>;
  /**
   * Writes a file that appears whole or not at all, making its folder if need be. Each chunk is
   * consumed before the next is asked for, so the caller may reuse its buffer.
   */
  put(location: string, content: Content, options?: PutOptions): Promise<void>;
  /** Deleting what is not there succeeds. */
  delete(location: string): Promise<void>;
  /** Tells an empty folder from nothing, where there is such a difference. */
  isFolder?(location: string): Promise<boolean>;
}
