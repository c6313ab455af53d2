import type { FileToRead } from "../bytes/stored-bytes.ts";
import type { Declared, InputFile } from "../files/input-file.ts";
import type { Notice } from "../files/notice.ts";
import type { Range } from "../files/ranges.ts";
import type { CorpusBatch, ReadNeeds } from "./corpus-batch.ts";
import type { FieldPath } from "./field-path.ts";
import type { Findings } from "./findings.ts";
import type { ReadSettings } from "./options.ts";
import type { Room } from "./room.ts";

/** A line in the table of formats: enough to recognise a file without importing its reader. */
export interface Format {
  /** Whether a file that starts with `head` is surely in this format. */
  hasMagic?(head: Uint8Array, location: string): boolean;
  /** Matches the locations of its files. It counts only if no format knows the content. */
  names?: RegExp;
  load(): Promise<{ reader: Reader }>;
}

export interface Reader {
  /**
   * Looks at a file while planning, and throws what can be known to be wrong so early.
   * Without it, the file is read up to its first record. `readStart` does that too.
   */
  probe?(
    file: FileToRead,
    head: Uint8Array,
    settings: ReadSettings,
    readStart: () => Promise<Probe>,
    room: Room | undefined,
  ): Probe | Promise<Probe>;
  /** Lists the tables of a format that states them, whatever the settings would choose. */
  tables?(file: FileToRead): Promise<TableSummary[]>;
  /** Reads bytes from start to end. Ranges and resuming are added by `readUnseekable`. */
  readStream(
    stream: ByteStream,
    settings: ReadSettings,
    needs: ReadNeeds,
  ): AsyncIterable<StreamBatch>;
  /** Reads part of a file to which `probe` gave a length, in batches that cover the range. */
  readRange?(
    file: InputFile,
    range: Range,
    settings: ReadSettings,
    needs: ReadNeeds,
  ): AsyncIterable<CorpusBatch>;
}

export interface Probe extends Pick<InputFile, "length" | "details" | "readerBytes"> {
  /** Whether it is known to hold no text. */
  isEmpty: boolean;
  /** Its row groups, between which it is cheapest to cut. Its positions are then rows. */
  groups?: RowGroup[];
  /** Replaces the storage's version, if the content depends on another file too. */
  version?: string;
  /** Told while planning, so that a run whose counts are all saved tells them too. */
  notes?: Notice[];
}

export interface TableSummary {
  name?: string;
  rows?: number;
  columns: Field[];
}

export interface ByteStream {
  /** What messages call it. */
  location: string;
  /** Its first `HEAD_BYTES`, which `chunks` gives again. */
  head: Uint8Array;
  /** A chunk is valid until the next one is asked for. */
  chunks: AsyncIterable<Uint8Array>;
  /** The same bytes, if they can be seeked. */
  file?: FileToRead;
  declared?: Declared;
  /** Where a reader reports the text fields that it chose. */
  findings: Findings;
}

/** A batch that has no position yet. If it is `open`, it ends where `needs.cutFor` allows. */
export interface StreamBatch
  extends Pick<
    CorpusBatch,
    "bytes" | "ends" | "open" | "continues" | "areLines" | "places" | "records"
  > {
  /** For each dropped record or line, the offset in `bytes` of the text that follows it. */
  skippedAt: number[];
  /** For each repaired record or line, the offset of one of its bytes. */
  repairedAt: number[];
}

/** Rows that are stored together: a row group of Parquet, a record batch of Arrow. */
export interface RowGroup {
  rows: number;
  bytes: number;
  /** Whether a part of it can be read for much less than the whole. */
  isDivisible: boolean;
}

/** A field of a file's records, or a column of its table. */
export interface Field {
  /** A key may itself hold a dot. */
  path: FieldPath;
  /** Whether its values are strings, or bytes that may be text. */
  holdsText: boolean;
}
