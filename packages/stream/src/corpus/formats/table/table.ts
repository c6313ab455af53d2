import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { Field, RowGroup } from "../../documents/reader.ts";

/**
 * An open file that stores its rows by column. What a reader throws, other than a `PairmillError`,
 * is reported as damage to the file.
 */
export interface Table<F extends Field = Field> {
  /** What can be reached through structs alone: a list or a map is one column. */
  columns: F[];
  /** The columns, each followed by the texts in its lists. */
  fields: F[];
  groups: RowGroup[];
  /** Whether a group must be read from its start to find a row of a list. */
  hasSerialLists?: boolean;
  /** A column that holds text, in runs. A run is valid until the next is asked for. */
  texts(column: F, rows: Rows, needs: ReadNeeds): AsyncIterable<Texts>;
  /** A field in a list: the texts of each row, in runs that are valid as long. */
  lists(field: F, rows: Rows, needs: ReadNeeds): AsyncIterable<Uint8Array[][]>;
  /** Any column, in runs that own their data. Below a null struct, a value is a `NullAt`. */
  values(column: F, rows: Rows, needs: ReadNeeds): AsyncIterable<ArrayLike<unknown>>;
}

/** Rows `[from, to)` of a group, counted from its first. */
export interface Rows {
  group: number;
  from: number;
  to: number;
}

/** Row `i` is `bytes[offsets[i], offsets[i + 1])`, not yet checked as UTF-8. A null is empty. */
export interface Texts {
  bytes: Uint8Array;
  offsets: Uint32Array;
}

/** Says that the struct named by the first `depth` keys of a column's path is null. */
export class NullAt {
  constructor(readonly depth: number) {}
}

export function tooFewRows(): Error {
  return new Error("a column has fewer rows than it should");
}

/** Copies scattered values together, a little at a time, as a dictionary's may repeat hugely. */
export function* packTexts(
  from: number,
  to: number,
  textAt: (row: number) => Uint8Array | null,
  chunkBytes: number,
): Generator<Texts> {
  for (let row = from; row < to; ) {
    const parts: Uint8Array[] = [];
    const offsets = [0];
    for (let length = 0; row < to && length + offsets.length <= chunkBytes; row++) {
      const text = textAt(row);
      if (text !== null) parts.push(text);
      length += text === null ? 0 : text.length;
      offsets.push(length);
    }
    yield { bytes: Buffer.concat(parts), offsets: Uint32Array.from(offsets) };
  }
}
