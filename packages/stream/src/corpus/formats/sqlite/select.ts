import { formatCount, threadPacer } from "@pairmill/core/internal";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field, StreamBatch } from "../../documents/reader.ts";
import type { Range } from "../../files/ranges.ts";
import { RecordBatches, RecordError, recordLimit, recordTooLong } from "../record-batches.ts";
import { isWanted, setField } from "../table/records.ts";
import { nameOfField } from "../text-field.ts";
import { type Database, quoted } from "./database.ts";
import type { Relation, Rowids } from "./relation.ts";

/** The rows to read, and their text columns. */
export interface Selection {
  database: Database;
  /** The file, as messages show it. */
  place: string;
  relation: Relation;
  columns: Field[];
  fields: Field[];
  rowids: Rowids | undefined;
}

/** Batches of a range, each with the position after it. Without rowids, it takes every row. */
export async function* select(
  selection: Selection,
  [start, end]: Range,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<[StreamBatch, number]> {
  const { database, place, relation, columns, fields, rowids } = selection;
  const wanted = columns.filter((column) => isWanted(column, needs));
  // Two results for each column: its value, and whether that is text, or null if it is too long.
  // `octet_length` does not load the value.
  const results = [...fields, ...wanted].map((field) => {
    const column = quoted(nameOfField(field));
    const isText = `typeof(${column}) = 'text'`;
    const fitting = (result: string): string =>
      `iif(octet_length(${column}) > ${recordLimit(needs)}, NULL, ${result})`;
    return `${fitting(`iif(${isText}, CAST(${column} AS BLOB), ${column})`)}, ${fitting(isText)}`;
  });
  let sql = `SELECT ${results} FROM ${relation.from}`;
  if (rowids) {
    const { column, lowest, length } = rowids;
    const [first, last] = [start, Math.min(end, length) - 1].map((at) => lowest + BigInt(at));
    sql = `SELECT ${results}, ${column} - (${lowest}) FROM ${relation.from}
      WHERE ${column} BETWEEN ${first} AND ${last} ORDER BY ${column}`;
  }
  const describe = (at: number): string =>
    rowids
      ? `${place}, rowid ${rowids.lowest + BigInt(at)}`
      : `${place}, row ${formatCount(at + 1)}`;
  const batches = new RecordBatches(settings, needs);
  const strict = new TextDecoder(database.encoding, { fatal: true, ignoreBOM: true });

  function recordOf(row: unknown[]): Record<string, unknown> {
    const record = {};
    for (const [index, column] of wanted.entries()) {
      const at = 2 * (fields.length + index);
      const isText = row[at + 1] || fields.includes(column);
      setField(record, [nameOfField(column)], isText ? textOf(row[at]) : row[at]);
    }
    return record;
  }

  function textOf(value: unknown): unknown {
    return value instanceof Uint8Array ? database.decode(value) : value;
  }

  /** Adds a row of a database whose text is not UTF-8. Its blobs still are. */
  function addUtf16(row: unknown[], at: number, record?: Record<string, unknown>): void {
    const decodedBy = (decode: (bytes: Uint8Array) => string): unknown[] =>
      fields.map((_, i) => (row[2 * i + 1] ? decode(row[2 * i] as Uint8Array) : row[2 * i]));
    let values: unknown[];
    try {
      values = decodedBy((bytes) => strict.decode(bytes));
    } catch {
      if (!batches.acceptsBadBytes(at)) return;
      batches.addJoined(
        decodedBy((bytes) => database.decode(bytes)),
        at,
        record,
        true,
      );
      return;
    }
    batches.addJoined(values, at, record);
  }

  let next = start;
  try {
    for (const row of database.rows(sql)) {
      if (batches.isFull) {
        yield [batches.take(), next];
        if (threadPacer.isDue) await threadPacer.pause();
      }
      const at = rowids ? Number(row[row.length - 1]) : next;
      if (results.some((_, i) => row[2 * i + 1] === null)) throw recordTooLong(at, needs);
      const record = wantsRecords(needs) ? recordOf(row) : undefined;
      if (database.encoding !== "utf-8") addUtf16(row, at, record);
      else
        batches.addJoined(
          fields.map((_, i) => row[2 * i]),
          at,
          record,
        );
      next = at + 1;
    }
  } catch (error) {
    throw error instanceof RecordError ? error.at(describe(error.place)) : error;
  }
  yield [batches.take(), end];
}
