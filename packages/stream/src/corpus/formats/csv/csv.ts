import { isUtf8 } from "node:buffer";
import { showLocation } from "../../../storage/location.ts";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Reader, StreamBatch } from "../../documents/reader.ts";
import { cutShort, RecordBatches, recordTooLong } from "../record-batches.ts";
import {
  type Block,
  inferFromStart,
  openRecordText,
  readRecords,
  recordLimit,
} from "../record-text.ts";
import { NEWLINE, RETURN } from "../text/lines.ts";
import { findHeader, type Header } from "./header.ts";
import { cellOf, cellsOf, dropSpacing, type Row, rowAt, usedWidth } from "./rows.ts";

/** CSV and TSV, which differ in the delimiter that is tried first. A place is a byte offset. */
export function readerFor(usualDelimiter: string): Reader {
  return {
    readStream: (stream, settings, needs) =>
      readStream(stream, usualDelimiter.charCodeAt(0), settings, needs),
  };
}

async function* readStream(
  stream: ByteStream,
  usualDelimiter: number,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const name = showLocation(stream.location);
  const { text, encoding } = openRecordText(stream, settings);
  const header = await inferFromStart(text, recordLimit(needs), (sample, isWhole) =>
    findHeader(sample, isWhole, usualDelimiter, settings.field, name),
  );
  if (!header) {
    const sample = await text.peek(recordLimit(needs) + 1);
    if (sample.length > recordLimit(needs)) throw recordTooLong(0, needs).at(`${name}, line 1`);
    if (sample.includes('"')) throw corruptFile(name, "the file ends inside a quoted cell");
    return;
  }
  stream.findings.addField([header.names[header.textColumn]], stream.location);
  if (header.titleRows > 0) {
    const rows = header.titleRows === 1 ? "1 row" : `${header.titleRows} rows`;
    stream.findings.addNote(`Left out ${rows} above the header of ${name}`);
  }

  const batches = new RecordBatches(settings, needs);
  const addRecords = ({ bytes, start, isLast }: Block): number => {
    let used = Math.min(bytes.length, Math.max(0, header.end - start));
    while (used < bytes.length) {
      const place = start + used;
      const row = rowAt(bytes, used, header.delimiter, isLast);
      if (!row && isLast) throw cutShort(place, "a quoted cell");
      if (!row) break;
      used = row.end;
      if (header.isSpaced) dropSpacing(bytes, row);
      const width = usedWidth(bytes, row);
      if (width === 0) continue;
      const problem = problemOf(row, width, header);
      if (problem && row.end === row.bounds.at(-1) && row.bounds.length < 2 * header.names.length) {
        throw cutShort(place, `a row: ${problem}`);
      }
      const cell = cellOf(bytes, row, header.textColumn);
      if (problem) batches.reject(place, problem, "quote cells that hold a delimiter or a quote");
      else if (repeatsHeader(bytes, row, cell, header)) batches.skip();
      else if (isUtf8(cell) || batches.acceptsBadBytes(place, encoding)) {
        batches.add(cell, place, wantsRecords(needs) ? recordOf(bytes, row, header) : undefined);
      }
    }
    return used;
  };
  const lineEnd = (await text.peek(header.end)).at(-1) === RETURN ? RETURN : NEWLINE;
  yield* readRecords(text, stream.location, batches, needs, { addRecords, lineEnd });
}

function problemOf(row: Row, width: number, { names }: Header): string | undefined {
  if (row.hasStrayQuote) return "a cell goes on after its closing quote";
  const cells = row.bounds.length / 2;
  // Spreadsheets pad rows, and the header too, with empty cells.
  if (width <= names.length && cells > names.findLastIndex((name) => name !== "")) return undefined;
  return `the row has ${cells} ${cells === 1 ? "cell" : "cells"} and the header has ${names.length}`;
}

/** As in files that were joined with `cat`. */
function repeatsHeader(bytes: Buffer, row: Row, cell: Buffer, header: Header): boolean {
  const { names, textColumn } = header;
  if (names.length === 1 || cell.length > 4 * names[textColumn].length + 4) return false;
  return cellsOf(bytes, row).every((text, column) => text.trim() === (names[column] ?? ""));
}

/** Cells are strings, and an empty one is null. */
function recordOf(bytes: Buffer, row: Row, { names }: Header): Record<string, unknown> {
  const cells = cellsOf(bytes, row);
  const entries = names.map((name, column) => [name, cells[column] || null]);
  return Object.fromEntries(entries.filter(([name, value]) => name !== "" || value !== null));
}
