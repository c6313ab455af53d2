import { formatCount, threadPacer } from "@pairmill/core/internal";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field, StreamBatch } from "../../documents/reader.ts";
import type { Range } from "../../files/ranges.ts";
import { RecordBatches, RecordError } from "../record-batches.ts";
import { isWanted, setField } from "../table/records.ts";
import { type Database, quoted } from "./database.ts";
import type { Relation, Rowids } from "./relation.ts";

/** The rows to read, and their text column. */
export interface Selection {
  database: Database;
  /** The file, as messages show it. */
  place: string;
  relation: Relation;
  columns: Field[];
  field: string[];
  rowids: Rowids | undefined;
}

/** Batches of a range, each with the position after it. Without rowids, it takes every row. */
export async function* select(
  selection: Selection,
  [start, end]: Range,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<[StreamBatch, number]> {
  const { database, place, relation, columns, field, rowids } = selection;
  const wanted = columns.filter((column) => isWanted(column, needs)).map(({ path }) => path);
  // Two results for each column: its value, and whether that is text.
  const results = [field, ...wanted].map(([name]) => {
    const column = quoted(name);
    const isText = `typeof(${column}) = 'text'`;
    return `iif(${isText}, CAST(${column} AS BLOB), ${column}), ${isText}`;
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
    for (const [index, path] of wanted.entries()) {
      const value = row[2 * index + 2];
      setField(record, path, row[2 * index + 3] || path === field ? textOf(value) : value);
    }
    return record;
  }

  function textOf(value: unknown): unknown {
    return value instanceof Uint8Array ? database.decode(value) : value;
  }

  function addUtf16(bytes: Uint8Array, at: number, record?: Record<string, unknown>): void {
    let text: string;
    try {
      text = strict.decode(bytes);
    } catch {
      if (batches.acceptsBadBytes(at)) batches.add(database.decode(bytes), at, record, true);
      return;
    }
    batches.add(text, at, record);
  }

  let next = start;
  try {
    for (const row of database.rows(sql)) {
      if (batches.isFull) {
        yield [batches.take(), next];
        if (threadPacer.isDue) await threadPacer.pause();
      }
      const at = rowids ? Number(row[row.length - 1]) : next;
      const record = wantsRecords(needs) ? recordOf(row) : undefined;
      if (row[1] && database.encoding !== "utf-8") addUtf16(row[0] as Uint8Array, at, record);
      else batches.add(row[0], at, record);
      next = at + 1;
    }
  } catch (error) {
    throw error instanceof RecordError ? error.at(describe(error.place)) : error;
  }
  yield [batches.take(), end];
}
