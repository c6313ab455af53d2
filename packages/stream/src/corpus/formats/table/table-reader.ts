import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { giveWay, turnIsOver } from "../../../storage/take-turns.ts";
import { emptyBatch, type ReadNeeds, toCorpusBatch } from "../../documents/corpus-batch.ts";
import type { Findings } from "../../documents/findings.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Reader, StreamBatch } from "../../documents/reader.ts";
import { END, type Range } from "../../files/ranges.ts";
import { chooseTextField } from "../text-field.ts";
import { rowBatches } from "./row-batches.ts";
import { asDamage, type Source, sourceOf } from "./source.ts";
import type { Table } from "./table.ts";
import { withTemporaryCopy } from "./temporary-copy.ts";

const MAX_OPEN_TABLES = 4;
/** The window on the file, and a page of a usual size, packed and unpacked. */
const READER_BYTES = 24 * 1024 * 1024;

/** The reader of a format that stores rows by column. Its positions and places are rows. */
export function tableReader(format: string, open: (source: Source) => Promise<Table>): Reader {
  /** The files that this thread read last, so that their shards share one parsing of the footer. */
  const recent = new Map<string, Table>();

  async function tableOf(source: Source): Promise<Table> {
    const key = `${source.version} ${source.size} ${source.location}`;
    const table =
      recent.get(key) ??
      (await open(source).catch((error: unknown) => {
        throw asDamage(showLocation(source.name), format, error);
      }));
    recent.delete(key);
    recent.set(key, table);
    for (const old of [...recent.keys()].slice(0, -MAX_OPEN_TABLES)) recent.delete(old);
    return table;
  }

  async function* read(
    source: Source,
    [start, end]: Range,
    settings: ReadSettings,
    needs: ReadNeeds,
    findings?: Findings,
  ): AsyncGenerator<[batch: StreamBatch, rows: number, storedBytes: number]> {
    const table = await tableOf(source);
    const describe = (row: number): string =>
      `${showLocation(source.name)}, row ${formatCount(row + 1)}`;
    const scale = source.size / table.groups.reduce((sum, group) => sum + group.bytes, 0);
    let [firstRow, row] = [0, start];
    try {
      for (const [group, { rows, bytes }] of table.groups.entries()) {
        const [from, to] = [Math.max(0, start - firstRow), Math.min(rows, end - firstRow)];
        if (from < to) {
          const textColumn = textColumnOf(table, source, settings);
          findings?.addField(table.columns[textColumn].path, source.name);
          const task = { table, textColumn, settings, needs, describe };
          for await (const [batch, count] of rowBatches(task, { group, from, to }, firstRow)) {
            yield [batch, count, Math.round((scale * bytes * count) / rows)];
            row += count;
            if (turnIsOver()) await giveWay();
          }
        }
        firstRow += rows;
      }
    } catch (error) {
      throw asDamage(describe(row), format, error);
    }
  }

  return {
    async survey(file, _head, settings) {
      const source = sourceOf(file);
      const table = await tableOf(source);
      const length = rowsOf(table);
      if (length === 0) return { isEmpty: true, length };
      const field = table.columns[textColumnOf(table, source, settings)].path;
      return {
        isEmpty: false,
        length,
        details: { field },
        groups: table.groups,
        readerBytes: READER_BYTES,
      };
    },

    async tables(file) {
      const table = await tableOf(sourceOf(file));
      return [{ rows: rowsOf(table), columns: table.columns }];
    },

    async *readRange(file, range, settings, needs) {
      let position = range[0];
      for await (const [batch, rows, bytes] of read(sourceOf(file), range, settings, needs)) {
        const start = position;
        position = start + rows === file.length ? range[1] : start + rows;
        yield toCorpusBatch(batch, [start, position], bytes);
      }
      if (position < range[1]) yield emptyBatch([position, range[1]], needs);
    },

    readStream: (stream, settings, needs) =>
      withTemporaryCopy(stream, needs, async function* (copy) {
        for await (const [batch] of read(copy, [0, END], settings, needs, stream.findings)) {
          yield batch;
        }
      }),
  };
}

function rowsOf({ groups }: Table): number {
  return groups.reduce((sum, group) => sum + group.rows, 0);
}

function textColumnOf({ columns }: Table, { name }: Source, settings: ReadSettings): number {
  const path = chooseTextField(columns, settings.field, showLocation(name));
  return columns.findIndex((column) => column.path === path);
}
