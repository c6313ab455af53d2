import { PairmillError } from "@pairmill/core";
import { FORMAT_NAMES, type FormatName } from "../documents/options.ts";
import type { Format, Reader } from "../documents/reader.ts";
import { JSON_LINES_NAME, withoutCompressionSuffix } from "../files/file-kinds.ts";
import { jsonLayout } from "./json/looks-like-json.ts";

/** Whatever such a file holds, its author meant it as text. */
const TXT = /\.txt$/i;

const FORMATS: Record<FormatName, Format> = {
  text: { load: () => import("./text/text.ts") },
  parquet: {
    // Text may start with these letters too, but no page header follows them.
    hasMagic: (head) => startsWith(head, "PAR1\x15") || startsWith(head, "PARE\x15"),
    names: /\.(parquet|parq)$/i,
    load: () => import("./parquet/parquet.ts"),
  },
  arrow: {
    hasMagic: (head) =>
      startsWith(head, "ARROW1\0\0") || (startsWith(head, "\xff\xff\xff\xff") && head[7] === 0),
    names: /\.(arrows?|feather)$/i,
    load: () => import("./arrow/arrow.ts"),
  },
  sqlite: {
    hasMagic: (head) => startsWith(head, "SQLite format 3\0"),
    names: /\.sqlite3?$/i,
    load: () => import("./sqlite/sqlite.ts"),
  },
  jsonl: {
    hasMagic: (head, name) => !TXT.test(name) && jsonLayout(head) === "lines",
    names: JSON_LINES_NAME,
    load: () => import("./json/json-lines.ts"),
  },
  json: {
    hasMagic: (head, name) => !TXT.test(name) && jsonLayout(head) === "spread",
    names: /\.json$/i,
    load: () => import("./json/json.ts"),
  },
  csv: {
    names: /\.csv$/i,
    load: async () => ({ reader: (await import("./csv/csv.ts")).readerFor(",") }),
  },
  tsv: {
    names: /\.(tsv|tab)$/i,
    load: async () => ({ reader: (await import("./csv/csv.ts")).readerFor("\t") }),
  },
};

/** By content first, then by name. Anything else is text. */
export function detectFormat(head: Uint8Array, location: string): FormatName {
  const bare = withoutCompressionSuffix(location);
  return (
    FORMAT_NAMES.find((name) => FORMATS[name].hasMagic?.(head, bare)) ??
    FORMAT_NAMES.find((name) => FORMATS[name].names?.test(bare)) ??
    "text"
  );
}

function startsWith(head: Uint8Array, magic: string): boolean {
  return Buffer.from(magic, "latin1").equals(head.subarray(0, magic.length));
}

const readers: Partial<Record<FormatName, Reader>> = {};

/** Imports a reader on first use, so that a job pays only for the formats that it has. */
export async function loadReader(format: string): Promise<Reader> {
  const name = FORMAT_NAMES.find((known) => known === format);
  if (!name) throw new PairmillError("UNSUPPORTED", `${format} files hold no documents to read`);
  readers[name] ??= (await FORMATS[name].load()).reader;
  return readers[name];
}
