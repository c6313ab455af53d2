import { isUtf8 } from "node:buffer";
import { isContinuation } from "@pairmill/core/internal";
import { bufferOf } from "../../../storage/buffer-of.ts";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import { isJoined, outerKeys } from "../../documents/field-path.ts";
import { fieldSeparatorOf, type ReadSettings } from "../../documents/options.ts";
import type { Field, StreamBatch } from "../../documents/reader.ts";
import { MIN_RECORD_BYTES, RecordBatches } from "../record-batches.ts";
import { pathsOf } from "../text-field.ts";
import { joinedTexts } from "./joined-texts.ts";
import { isWanted, setField } from "./records.ts";
import { type Rows, type Table, type Texts, tooFewRows } from "./table.ts";

/** What to make of a table's rows. */
interface RowTask {
  table: Table;
  textFields: Field[];
  settings: ReadSettings;
  needs: ReadNeeds;
}

/** The batches of `rows`, each with the number of rows that it covers. `firstRow` is the group's. */
export async function* rowBatches(
  { table, textFields, settings, needs }: RowTask,
  rows: Rows,
  firstRow: number,
): AsyncGenerator<[StreamBatch, number]> {
  const builder = new RecordBatches(settings, needs);
  const textColumn = isJoined(pathsOf(textFields)) ? undefined : textFields[0];
  const runs = textColumn
    ? table.texts(textColumn, rows, needs)
    : joinedTexts(table, textFields, rows, Buffer.from(fieldSeparatorOf(settings)), needs);
  const wanted = table.columns.filter((column) => isWanted(column, needs));
  const others = new Map(
    wanted
      .filter((column) => column !== textColumn)
      .map((column) => [column, new Values(table.values(column, rows, needs))]),
  );

  async function recordsOf(texts: Uint8Array[]): Promise<Record<string, unknown>[]> {
    const records = texts.map(() => ({}));
    for (const column of wanted) {
      const values =
        (await others.get(column)?.take(texts.length)) ??
        texts.map((text) => bufferOf(text).toString());
      const keys = outerKeys(column.path);
      for (const [i, record] of records.entries()) setField(record, keys, values[i]);
    }
    return records;
  }

  let row = firstRow + rows.from;
  try {
    for await (const run of runs) {
      for (const piece of piecesOf(run, needs.chunkBytes)) {
        const { bytes, offsets } = piece;
        const count = offsets.length - 1;
        let batch = wantsRecords(needs) ? undefined : withoutCopying(piece, row, needs);
        if (!batch) {
          const texts = Array.from(offsets.subarray(1), (end, i) =>
            bytes.subarray(offsets[i], end),
          );
          const records = await recordsOf(texts);
          for (const [i, text] of texts.entries()) builder.add(text, row + i, records[i]);
          batch = builder.take();
        }
        row += count;
        yield [batch, count];
      }
    }
    if (row !== firstRow + rows.to) throw tooFewRows();
  } finally {
    for (const values of others.values()) await values.close();
  }
}

/** Runs of about `chunkBytes`. A longer row is a run of its own. */
function* piecesOf({ bytes, offsets }: Texts, chunkBytes: number): Generator<Texts> {
  const rows = offsets.length - 1;
  for (let first = 0, end = 1; first < rows; first = end++) {
    const last = Math.min(rows, first + chunkBytes / MIN_RECORD_BYTES);
    while (end < last && offsets[end + 1] - offsets[first] <= chunkBytes) end++;
    yield { bytes, offsets: offsets.subarray(first, end + 1) };
  }
}

/** Text that lies back to back is a batch already, unless some row of it is bad. */
function withoutCopying(texts: Texts, firstRow: number, needs: ReadNeeds): StreamBatch | undefined {
  const { offsets } = texts;
  const rows = offsets.length - 1;
  const bytes = texts.bytes.subarray(offsets[0], offsets[rows]);
  if (bytes.length > needs.bufferBytes || !isUtf8(bytes)) return undefined;
  const ends = new Uint32Array(rows);
  const places = needs.places ? new Float64Array(rows) : undefined;
  const skippedAt: number[] = [];
  let count = 0;
  for (let i = 0, start = 0; i < rows; i++) {
    const end = offsets[i + 1] - offsets[0];
    if (end === start) skippedAt.push(start);
    // Valid text as a whole may still have a character that spans two rows.
    else if (isContinuation(bytes[start])) return undefined;
    else {
      if (places) places[count] = firstRow + i;
      ends[count++] = start = end;
    }
  }
  const kept = { ends: ends.subarray(0, count), places: places?.subarray(0, count) };
  return { bytes, ...kept, open: false, skippedAt, repairedAt: [] };
}

/** Hands out a column's values in any numbers, whatever runs they come in. */
class Values {
  readonly #runs: AsyncIterator<ArrayLike<unknown>>;
  #run: ArrayLike<unknown> = [];
  #at = 0;

  constructor(runs: AsyncIterable<ArrayLike<unknown>>) {
    this.#runs = runs[Symbol.asyncIterator]();
  }

  async take(count: number): Promise<unknown[]> {
    const values: unknown[] = [];
    while (values.length < count) {
      if (this.#at < this.#run.length) values.push(this.#run[this.#at++]);
      else {
        const next = await this.#runs.next();
        if (next.done) throw tooFewRows();
        [this.#run, this.#at] = [next.value, 0];
      }
    }
    return values;
  }

  async close(): Promise<void> {
    await this.#runs.return?.();
  }
}
