import type { Batch, WordSettings } from "@pairmill/core/internal";
import type { Notice } from "../files/notice.ts";
import type { Range } from "../files/ranges.ts";
import type { StreamBatch } from "./reader.ts";
import type { Limits } from "./room.ts";

/** What readers yield. Its arrays are valid until the next batch is asked for. */
export interface CorpusBatch extends Batch {
  /** What it covers. The batches of a range cover it with no gap, so some may hold no text. */
  range: Range;
  /** Whether the last document goes on in the next batch, after a safe cut. */
  open: boolean;
  /** Records or lines that were dropped: bad ones, and those with no text. */
  skipped: number;
  /** Records or lines in which bad bytes were replaced. A line that was cut may count twice. */
  repaired: number;
  /** Documents that a job's steps dropped. */
  filtered?: number;
  /** Stored bytes consumed for this batch, roughly, for progress. */
  storedBytes: number;
  /** Notes for the user that planning could not give, such as those on an archive's members. */
  notes?: Notice[];
  /** When asked for: each document's place in its file, the same however the file is cut. */
  places?: Float64Array;
  /** When asked for: each document's record, holding at least the wanted fields. */
  records?: Record<string, unknown>[];
}

/** What the consumer needs of a reader. Plain JSON. */
export interface ReadNeeds extends Limits {
  /** Documents may be cut wherever these settings split words anyway; null keeps them whole. */
  cutFor: WordSettings | null;
  /** A place is that of a document's start, so asking for places keeps documents whole too. */
  places: boolean;
  /** The dotted fields wanted in `records`. */
  fields: string[] | "all";
  /** How many bytes to read at a time, which is also the usual size of a batch. */
  chunkBytes: number;
  /** Where a table that cannot be seeked is copied to. Default: the system's temporary folder. */
  tempDir?: string;
  /**
   * Reading past what is not wanted of a stream can take hours. With this, batches of no range and
   * no text come meanwhile, so that it does not look like a hang.
   */
  showsSkipping?: boolean;
}

export function wantsRecords({ fields }: ReadNeeds): boolean {
  return fields === "all" || fields.length > 0;
}

export function toCorpusBatch(batch: StreamBatch, range: Range, storedBytes: number): CorpusBatch {
  // A spread would give each batch a hidden class of its own, which slows all that reads it.
  return {
    bytes: batch.bytes,
    ends: batch.ends,
    open: batch.open,
    continues: batch.continues,
    areLines: batch.areLines,
    places: batch.places,
    records: batch.records,
    range,
    skipped: batch.skippedAt.length,
    repaired: batch.repairedAt.length,
    storedBytes,
  };
}

export function emptyBatch(range: Range, needs: ReadNeeds): CorpusBatch {
  return {
    bytes: new Uint8Array(0),
    ends: new Uint32Array(0),
    open: false,
    places: needs.places ? new Float64Array(0) : undefined,
    records: wantsRecords(needs) ? [] : undefined,
    range,
    skipped: 0,
    repaired: 0,
    storedBytes: 0,
  };
}
