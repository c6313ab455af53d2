/** A file as a listing shows it. */
export interface StoredFile {
  /** An absolute path or a URL. */
  location: string;
  size: number;
  /** Changes whenever the content may have: mtime and ctime, or an ETag. Empty for a pipe. */
  version: string;
  modifiedMs: number;
  /** Where it really is, if symbolic links lead to it. */
  target?: string;
}

export interface ListOptions {
  /** Picks files and folders below the location to leave out. Such a folder is never entered. */
  skip?: (location: string) => boolean;
  /** Called for each entry that is neither a file nor a folder that can be entered. */
  onUnreadable?: (location: string, kind: UnreadableKind) => void;
  signal?: AbortSignal;
}

type UnreadableKind = "broken link" | "link loop" | "special";

export type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface PutOptions {
  /** Whether the file must survive a power cut. Default: true. */
  durable?: boolean;
  /** Called after the content ends. Its bytes overwrite the start, as for a header with a length. */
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
   * A chunk is valid until the next one is asked for or the loop is left. A storage that can
   * tell fails if the file is no longer at the `version` that was listed.
   */
  get(
    location: string,
    start?: number,
    end?: number,
    chunkBytes?: number,
    version?: string,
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
