import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { changedFile } from "../../../storage/changed-file.ts";
import { localStorage } from "../../../storage/local/local-storage.ts";
import { schemeOf, showLocation } from "../../../storage/location.ts";
import { emptyBatch, toCorpusBatch } from "../../documents/corpus-batch.ts";
import { fieldDetails, wantedFields } from "../../documents/field-path.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Probe, Reader, TableSummary } from "../../documents/reader.ts";
import { END } from "../../files/ranges.ts";
import { asDamage, type TableFile, tableFileOf } from "../table/table-file.ts";
import { withTemporaryCopy } from "../table/temporary-copy.ts";
import { chooseTextFields, pathsOf } from "../text-field.ts";
import { type Database, isSqlError, logOf, openDatabase } from "./database.ts";
import { chooseRelation, columnsOf, relationsOf, rowidsOf } from "./relation.ts";
import { type Selection, select } from "./select.ts";

/** A table with rowids is sharded by them. Anything else is read from its start by one thread. */
export const reader: Reader = {
  async probe(input, _head, settings) {
    // Looking into it would mean downloading it twice.
    if (schemeOf(input.location)) return { isEmpty: false, length: null };
    const file = tableFileOf(input);
    const log = await logOf(file.location);
    let probe: Probe = { isEmpty: true, length: null };
    for await (const selection of opened(file, (db) => selections(db, file, settings))) {
      const details = { ...fieldDetails(pathsOf(selection.fields)), logBytes: log?.size ?? 0 };
      // Rows are added to the log without touching the file, and a cache must notice.
      const version = log ? `${file.version}+${log.size}:${log.modifiedMs}` : file.version;
      probe = { isEmpty: false, length: selection.rowids?.length ?? null, details, version };
    }
    return probe;
  },

  async tables(file) {
    if (schemeOf(file.location)) return [];
    const tables: TableSummary[] = [];
    for await (const table of opened(tableFileOf(file), summaries)) tables.push(table);
    return tables;
  },

  async *readRange(input, range, settings, needs) {
    const { length, size, details } = input;
    if (length === null || range[0] >= length) return yield emptyBatch(range, needs);
    const file = tableFileOf(input);
    const [now] = await localStorage.list(file.location);
    const logBytes = (await logOf(file.location))?.size ?? 0;
    const isSame = now?.size === size && now.version === file.version.split("+")[0];
    if (now && !(isSame && logBytes === details?.logBytes)) throw changedFile(file.name);
    yield* opened(file, async function* (database) {
      const [selection] = selections(database, file, settings);
      if (selection?.rowids?.length !== length) throw changedFile(file.name);
      let start = range[0];
      for await (const [batch, end] of select(selection, range, settings, needs)) {
        const share = (Math.min(end, length) - start) / length;
        yield toCorpusBatch(batch, [start, end], Math.round(size * share));
        start = end;
      }
    });
  },

  readStream(stream, settings, needs) {
    const read = (file: TableFile): ReturnType<Reader["readStream"]> =>
      opened(file, async function* (database) {
        for (const selection of selections(database, file, settings)) {
          stream.findings.addFields(pathsOf(selection.fields), stream.location);
          for await (const [batch] of select(selection, [0, END], settings, needs)) yield batch;
        }
      });
    const { file } = stream;
    return file && !schemeOf(file.location)
      ? read(tableFileOf(file))
      : withTemporaryCopy(stream, needs, read);
  },
};

/** What the settings select, or nothing if that has no rows. */
function selections(database: Database, { name }: TableFile, settings: ReadSettings): Selection[] {
  const place = showLocation(name);
  const relation = chooseRelation(database, settings, place);
  if (!relation) return [];
  if ([...database.rows(`SELECT 1 FROM ${relation.from} LIMIT 1`)].length === 0) return [];
  const columns = columnsOf(database, relation);
  const fields = chooseTextFields(columns, wantedFields(settings), place);
  return [
    { database, place, relation, columns, fields, rowids: rowidsOf(database, relation, columns) },
  ];
}

function* summaries(database: Database): Generator<TableSummary> {
  for (const relation of relationsOf(database)) {
    try {
      yield { name: relation.name, columns: columnsOf(database, relation) };
    } catch (error) {
      // It needs an extension or a function that only its own program has.
      if (!isSqlError(error)) throw error;
      yield { name: relation.name, columns: [] };
    }
  }
}

/** Opens a database for as long as `use` runs, and fails if it was written to meanwhile. */
async function* opened<T>(
  file: TableFile,
  use: (database: Database) => Iterable<T> | AsyncIterable<T>,
): AsyncGenerator<T> {
  const before = await stateOf(file);
  let database: Database | undefined;
  try {
    database = await openDatabase(file);
    for await (const item of use(database)) {
      if ((await stateOf(file)) !== before) throw changedFile(file.name);
      yield item;
    }
  } catch (error) {
    throw explain(file, error);
  } finally {
    database?.close();
  }
}

async function stateOf({ location }: TableFile): Promise<string> {
  const files = [(await localStorage.list(location))[0], await logOf(location)];
  return files.map((file) => `${file?.size}:${file?.modifiedMs}`).join();
}

function explain({ name }: TableFile, cause: unknown): PairmillError {
  const place = showLocation(name);
  const reason = messageOf(cause).replace(/\p{Cc}/gu, " ");
  if (isSqlError(cause)) {
    return new PairmillError("INVALID_OPTION", `${place}: SQLite says: ${reason}`, {
      hint: "`query` takes one SELECT; `pairmill inspect` lists the tables and their columns",
      cause,
    });
  }
  if (!/BUSY|LOCKED|READONLY|CANTOPEN/.test((cause as { code?: string }).code ?? "")) {
    return asDamage(place, "SQLite", cause);
  }
  return new PairmillError("READ_FAILED", `cannot read ${place}: ${reason}`, {
    hint: "close the program that is using it, or read a copy made with sqlite3's .backup",
    cause,
  });
}
