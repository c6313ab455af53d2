import { formatCount, threadPacer } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { emptyBatch, type ReadNeeds, toCorpusBatch } from "../../documents/corpus-batch.ts";
import { fieldDetails, isInList, wantedFields } from "../../documents/field-path.ts";
import type { Findings } from "../../documents/findings.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field, Reader, StreamBatch } from "../../documents/reader.ts";
import type { Room } from "../../documents/room.ts";
import { END, type Range } from "../../files/ranges.ts";
import { RecordError } from "../record-batches.ts";
import { chooseTextFields, pathsOf } from "../text-field.ts";
import { rowBatches } from "./row-batches.ts";
import type { Table } from "./table.ts";
import { asDamage, type TableFile, tableFileOf } from "./table-file.ts";
import { withTemporaryCopy } from "./temporary-copy.ts";

const MAX_OPEN_TABLES = 4;
/** The window on the file, and a page of a usual size, compressed and not. */
const READER_BYTES = 24 * 1024 * 1024;

/** The reader of a format that stores rows by column. Its positions and places are rows. */
export function tableReader(
  format: string,
  open: (file: TableFile, room: Room | undefined) => Promise<Table>,
): Reader {
  /** The files that this thread read last, so that their shards share one parsing of the footer. */
  const recent = new Map<string, Table>();

  async function tableOf(file: TableFile, room?: Room): Promise<Table> {
    const key = `${file.version} ${file.size} ${file.location}`;
    const table =
      recent.get(key) ??
      (await open(file, room).catch((error: unknown) => {
        throw asDamage(showLocation(file.name), format, error);
      }));
    recent.delete(key);
    recent.set(key, table);
    for (const old of [...recent.keys()].slice(0, -MAX_OPEN_TABLES)) recent.delete(old);
    return table;
  }

  async function* read(
    file: TableFile,
    [start, end]: Range,
    settings: ReadSettings,
    needs: ReadNeeds,
    findings?: Findings,
  ): AsyncGenerator<[batch: StreamBatch, rows: number, storedBytes: number]> {
    const table = await tableOf(file, needs.room);
    const describe = (row: number): string =>
      `${showLocation(file.name)}, row ${formatCount(row + 1)}`;
    const scale = file.size / table.groups.reduce((sum, group) => sum + group.bytes, 0);
    let [firstRow, row] = [0, start];
    try {
      for (const [group, { rows, bytes }] of table.groups.entries()) {
        const [from, to] = [Math.max(0, start - firstRow), Math.min(rows, end - firstRow)];
        if (from < to) {
          const textFields = textFieldsIn(table, file, settings);
          findings?.addFields(pathsOf(textFields), file.name);
          const task = { table, textFields, settings, needs };
          for await (const [batch, count] of rowBatches(task, { group, from, to }, firstRow)) {
            yield [batch, count, Math.round((scale * bytes * count) / rows)];
            row += count;
            if (threadPacer.isDue) await threadPacer.pause();
          }
        }
        firstRow += rows;
      }
    } catch (error) {
      if (error instanceof RecordError) throw error.at(describe(error.place));
      throw asDamage(describe(row), format, error);
    }
  }

  return {
    async probe(input, _head, settings, _readStart, room) {
      const file = tableFileOf(input);
      const table = await tableOf(file, room);
      const length = rowsOf(table);
      if (length === 0) return { isEmpty: true, length };
      const paths = pathsOf(textFieldsIn(table, file, settings));
      const isSerial = table.hasSerialLists && paths.some(isInList);
      return {
        isEmpty: false,
        length,
        details: fieldDetails(paths),
        groups: table.groups.map((group) => (isSerial ? { ...group, isDivisible: false } : group)),
        readerBytes: READER_BYTES,
      };
    },

    async tables(file) {
      const table = await tableOf(tableFileOf(file));
      return [{ rows: rowsOf(table), columns: table.fields }];
    },

    async *readRange(file, range, settings, needs) {
      let position = range[0];
      for await (const [batch, rows, bytes] of read(tableFileOf(file), range, settings, needs)) {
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

function textFieldsIn({ fields }: Table, { name }: TableFile, settings: ReadSettings): Field[] {
  return chooseTextFields(fields, wantedFields(settings), showLocation(name));
}
