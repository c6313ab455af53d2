import { PairmillError } from "@pairmill/core";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field } from "../../documents/reader.ts";
import { listNames, showName } from "../../files/show-names.ts";
import { findField, nameOfField } from "../text-field.ts";
import { type Database, quoted } from "./database.ts";

/** A table, a view or a query. */
export interface Relation {
  name?: string;
  /** What follows FROM. */
  from: string;
  hasRowids: boolean;
}

/** How to select a range of a table. A row's position is its rowid less the lowest. */
export interface Rowids {
  column: string;
  lowest: bigint;
  length: number;
}

const SAMPLE_ROWS = 100;
const ROWID_NAMES = ["rowid", "_rowid_", "oid"];

export function relationsOf(database: Database): Relation[] {
  const sql = `SELECT CAST(name AS BLOB), type = 'table' AND NOT wr FROM pragma_table_list
    WHERE schema = 'main' AND type != 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name`;
  return Array.from(database.rows(sql), ([bytes, hasRowids]) => {
    const name = database.decode(bytes);
    return { name, from: quoted(name), hasRowids: hasRowids === 1n };
  });
}

/** Undefined if the database has no table at all. */
export function chooseRelation(
  database: Database,
  { table, query }: ReadSettings,
  place: string,
): Relation | undefined {
  // Only a SELECT can stand in brackets, so a statement that writes does not even parse.
  if (query !== null) return { from: `(${withoutEnd(query)}\n)`, hasRowids: false };
  const relations = relationsOf(database);
  if (table === null && relations.length <= 1) return relations[0];
  const fields = relations.map(({ name = "" }) => ({ path: [name], holdsText: true }));
  const found = table === null ? undefined : findField(fields, table);
  if (found) return relations[fields.indexOf(found as (typeof fields)[number])];
  const problem =
    table === null ? "cannot tell which table to read" : `no table ${showName(table)}`;
  const names = listNames(fields.map(({ path }) => path[0]));
  throw new PairmillError("UNKNOWN_FIELD", `${place}: ${problem}\n  tables here: ${names}`, {
    hint: "pass `table` with one of them, or a SELECT as `query`",
  });
}

function withoutEnd(query: string): string {
  return query.replace(/;[\s;]*(--[^\n']*\s*)?$/, "");
}

/** SQLite does not enforce a column's type, so its first values decide whether it is text. */
export function columnsOf(database: Database, { from }: Relation): Field[] {
  const columns = database.columns(`SELECT * FROM ${from}`);
  const kinds = columns.map(({ name }) => `typeof(${quoted(name)})`);
  const sample = [...database.rows(`SELECT ${kinds} FROM ${from} LIMIT ${SAMPLE_ROWS}`)];
  return columns.map(({ name, type }, index) => {
    const seen = sample.map((row) => row[index]).filter((kind) => kind !== "null");
    const holdsText =
      seen.length > 0
        ? seen.includes("text") || seen.includes("blob")
        : /char|clob|text|blob|^$/i.test(type ?? "");
    return { path: [name], holdsText };
  });
}

/** Undefined if there are none, or they lie too far apart to be positions. */
export function rowidsOf(
  database: Database,
  relation: Relation,
  columns: Field[],
): Rowids | undefined {
  const column = ROWID_NAMES.find((name) =>
    columns.every((each) => nameOfField(each).toLowerCase() !== name),
  );
  if (!relation.hasRowids || !column) return undefined;
  const bounds = ["min", "max"].map(
    (bound) => `(SELECT ${bound}(${column}) FROM ${relation.from})`,
  );
  const [[lowest, highest]] = [...database.rows(`SELECT ${bounds}`)] as (bigint | null)[][];
  if (lowest === null || highest === null) return { column, lowest: 0n, length: 0 };
  const length = Number(highest - lowest) + 1;
  return length < 2 ** 52 ? { column, lowest, length } : undefined;
}
