/** A file as a listing shows it. */
export interface StoredFile {
  /** An absolute path or a URL. */
  location: string;
  size: number;
  /** Changes whenever the content may have: mtime and ctime, or an ETag. */
  version: string;
  modifiedMs: number;
}

export interface PutOptions {
  /** Whether the file must survive a power cut. Default: true. */
  durable?: boolean;
  signal?: AbortSignal;
}

/** Where files live. Locations are absolute paths or URLs; failures are `PairmillError`s. */
export interface Storage {
  /** The file at `location`, or every file below it, sorted. Empty if there is nothing. */
  list(location: string): Promise<StoredFile[]>;
  /**
   * The bytes from `start` up to `end` or the end of the file, in chunks of about `chunkBytes`.
   * A chunk is valid until the next one is asked for.
   */
  get(
    location: string,
    start?: number,
    end?: number,
    chunkBytes?: number,
  ): AsyncIterable<Uint8Array>;
  /**
   * Writes a file that appears whole or not at all, making its folder if need be. Each chunk is
   * consumed before the next is asked for, so the caller may reuse its buffer.
   */
  put(
    location: string,
    content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    options?: PutOptions,
  ): Promise<void>;
  /** Deleting what is not there succeeds. */
  delete(location: string): Promise<void>;
}
