import { isUtf8 } from "node:buffer";
import { showLocation } from "../../../storage/location.ts";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Reader, StreamBatch } from "../../documents/reader.ts";
import {
  cutShort,
  RecordBatches,
  RecordError,
  recordLimit,
  recordTooLong,
} from "../record-batches.ts";
import {
  type Block,
  inferFromStart,
  openRecordText,
  readRecords,
  wholeIfShort,
} from "../record-text.ts";
import { NEWLINE, RETURN } from "../text/lines.ts";
import { findHeader, type Header } from "./header.ts";
import { QuoteDoubt } from "./quote-doubt.ts";
import { cellOf, cellsOf, dropSpacing, type Row, rowAt, usedWidth } from "./rows.ts";

/** A longer cell is not compared with the names of the columns. */
const MAX_NAME_BYTES = 256;
const QUOTING_HINT =
  'quote cells that hold a delimiter or a quote, or pass `quoting: "none"` if quotes are text';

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
    findHeader(sample, isWhole, { usualDelimiter, settings, place: name, ...stream.declared }),
  );
  if (!header) {
    const sample = await text.peek(recordLimit(needs) + 1);
    if (sample.length > recordLimit(needs)) throw recordTooLong(0, needs).at(`${name}, line 1`);
    if (sample.includes('"')) throw corruptFile(name, "the file ends inside a quoted cell");
    return;
  }
  const { names, textColumns } = header;
  stream.findings.addFields(
    textColumns.map((column) => [names[column]]),
    stream.location,
  );
  if (header.titleRows > 0) {
    const rows = header.titleRows === 1 ? "1 row" : `${header.titleRows} rows`;
    stream.findings.addWarning(
      `Left out ${rows} above the header of ${name}`,
      "if they are text, put the header first",
    );
  }

  const doubt = new QuoteDoubt(header, settings);
  // Older counts must not hide a doubtful row that planning does not reach.
  const isAllPlanned = (await wholeIfShort(text))?.at(-1) === NEWLINE;
  if ((doubt.isOpen && !isAllPlanned) || header.titleRows > 0) {
    stream.findings.revisions.add("doubtful rows");
  }

  const batches = new RecordBatches(settings, needs);
  const addRecords = ({ bytes, start, isLast }: Block): number => {
    let used = Math.min(bytes.length, Math.max(0, header.end - start));
    while (used < bytes.length) {
      const place = start + used;
      const row = rowAt(bytes, used, header, isLast);
      if (!row && isLast) throw unclosedQuote(place);
      if (!row) break;
      used = row.end;
      doubt.check(bytes, row, place);
      if (header.isSpaced) dropSpacing(bytes, row);
      const width = usedWidth(bytes, row);
      if (width === 0) continue;
      const problem = problemOf(row, width, header);
      if (problem && row.end === row.bounds.at(-1) && row.bounds.length < 2 * header.names.length) {
        throw cutShort(place, `a row: ${problem}`);
      }
      const cells = textColumns.map((column) => cellOf(bytes, row, column));
      if (problem) batches.reject(place, problem, QUOTING_HINT);
      else if (repeatsHeader(bytes, row, cells[0], header, place)) batches.skip();
      else if (cells.every((cell) => isUtf8(cell)) || batches.acceptsBadBytes(place, encoding)) {
        const record = wantsRecords(needs) ? recordOf(bytes, row, header) : undefined;
        batches.addJoined(cells, place, record);
      }
    }
    return used;
  };
  const lineEnd = (await text.peek(header.end)).at(-1) === RETURN ? RETURN : NEWLINE;
  yield* readRecords(text, stream.location, batches, needs, { addRecords, lineEnd });
}

function unclosedQuote(place: number): RecordError {
  const hint = 'if it is cut short, download it again; if quotes are text, pass `quoting: "none"`';
  return new RecordError(place, "CORRUPT_FILE", "the file ends inside a quoted cell", hint);
}

function problemOf(row: Row, width: number, { names }: Header): string | undefined {
  if (row.hasStrayQuote) return "a cell goes on after its closing quote";
  const cells = row.bounds.length / 2;
  // Spreadsheets pad rows, and the header too, with empty cells.
  if (width <= names.length && cells > names.findLastIndex((name) => name !== "")) return undefined;
  return `the row has ${cells} ${cells === 1 ? "cell" : "cells"} and the header has ${names.length}`;
}

/** As in files that were joined with `cat`. `cell` is the row's first text. */
function repeatsHeader(
  bytes: Buffer,
  row: Row,
  cell: Buffer,
  { names }: Header,
  place: number,
): boolean {
  if (names.length === 1 || cell.length > MAX_NAME_BYTES) return false;
  if (!names.includes(cell.toString().trim())) return false;
  const cells = cellsOf(bytes, row).map((text) => text.trim());
  if (cells.every((text, column) => text === (names[column] ?? ""))) return true;
  if (!names.every((name) => cells.includes(name))) return false;
  const problem = "the header comes again, with its columns in another order";
  throw new RecordError(
    place,
    "INVALID_RECORD",
    problem,
    "name the files that were joined, or their folder",
  );
}

/** Cells are strings, and an empty one is null. */
function recordOf(bytes: Buffer, row: Row, { names }: Header): Record<string, unknown> {
  const cells = cellsOf(bytes, row);
  const entries = names.map((name, column) => [name, cells[column] || null]);
  return Object.fromEntries(entries.filter(([name, value]) => name !== "" || value !== null));
}
