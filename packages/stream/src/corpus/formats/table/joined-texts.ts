// A row's text as several values make it: the elements of a list, or those of several fields.

import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { isInList } from "../../documents/field-path.ts";
import type { Field } from "../../documents/reader.ts";
import { packTexts, type Rows, type Table, type Texts, tooFewRows } from "./table.ts";

/** Gathers the texts of lists, which come in pages that may end in the middle of a row. */
export class RowLists {
  #rows: Uint8Array[][] = [];
  #row: Uint8Array[] = [];
  /** How many texts of the unfinished row have been copied out of their pages. */
  #copied = 0;

  add(text: Uint8Array): void {
    this.#row.push(text);
  }

  endRow(): void {
    this.#rows.push(this.#row);
    [this.#row, this.#copied] = [[], 0];
  }

  /** The finished rows. The page that their texts lie in may be reused once they have been read. */
  take(): Uint8Array[][] {
    for (; this.#copied < this.#row.length; this.#copied++) {
      this.#row[this.#copied] = new Uint8Array(this.#row[this.#copied]);
    }
    return this.#rows.splice(0);
  }
}

/** For each row, the texts at `fields` that are not empty, with `separator` between them. */
export async function* joinedTexts(
  table: Table,
  fields: Field[],
  rows: Rows,
  separator: Uint8Array,
  needs: ReadNeeds,
): AsyncGenerator<Texts> {
  const sources = fields.map((field) => ({
    runs: listsAt(table, field, rows, needs),
    run: [] as Uint8Array[][],
    at: 0,
  }));
  const textAt = (row: number): Uint8Array => {
    const parts: Uint8Array[] = [];
    for (const { run, at } of sources) {
      for (const text of run[at + row]) if (text.length > 0) parts.push(separator, text);
    }
    return Buffer.concat(parts.slice(1));
  };
  try {
    for (let left = rows.to - rows.from; left > 0; ) {
      for (const source of sources) {
        while (source.at === source.run.length) {
          const next = await source.runs.next();
          if (next.done) throw tooFewRows();
          [source.run, source.at] = [next.value, 0];
        }
      }
      const count = Math.min(left, ...sources.map(({ run, at }) => run.length - at));
      yield* packTexts(0, count, textAt, needs.chunkBytes);
      for (const source of sources) source.at += count;
      left -= count;
    }
  } finally {
    for (const { runs } of sources) await runs.return(undefined);
  }
}

async function* listsAt(
  table: Table,
  field: Field,
  rows: Rows,
  needs: ReadNeeds,
): AsyncGenerator<Uint8Array[][]> {
  if (isInList(field.path)) return yield* table.lists(field, rows, needs);
  for await (const { bytes, offsets } of table.texts(field, rows, needs)) {
    yield Array.from(offsets.subarray(1), (end, i) => [bytes.subarray(offsets[i], end)]);
  }
}
