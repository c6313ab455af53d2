import { PairmillError } from "@pairmill/core";
import { targetOf } from "../../../storage/local/list.ts";
import { localStorage } from "../../../storage/local/local-storage.ts";
import { systemUrl } from "../../../storage/local/system-path.ts";
import { importOptional } from "../../../storage/optional-dependency.ts";
import type { StoredFile } from "../../../storage/storage.ts";
import { copyBytes } from "../../bytes/stored-bytes.ts";
import type { TableFile } from "../table/table-file.ts";

/**
 * A read-only connection. Select text only as a BLOB, and `decode` it: the driver ends the whole
 * process if it meets a string that is not UTF-8.
 */
export interface Database {
  rows(sql: string): Iterable<unknown[]>;
  columns(sql: string): { name: string; type: string | null }[];
  /** Of all its text: `utf-8`, `utf-16le` or `utf-16be`. */
  encoding: string;
  decode(text: unknown): string;
  close(): void;
}

const HEADER_BYTES = 100;

/** The write-ahead log or journal beside a database, if it holds anything. */
export async function logOf(location: string): Promise<StoredFile | undefined> {
  for (const suffix of ["-wal", "-journal"]) {
    const [log] = await localStorage.list(targetOf(location) + suffix);
    if (log?.size > 0) return log;
  }
  return undefined;
}

export async function openDatabase(file: TableFile): Promise<Database> {
  const { default: Driver } = await importOptional(
    "libsql",
    "SQLite files",
    () => import("libsql"),
  );
  const hasLog = (await logOf(file.location)) !== undefined;
  if (!hasLog) checkLength(await copyBytes(file, 0, HEADER_BYTES), file.size);
  // An immutable file needs no lock files beside it, but its log would be ignored.
  const url = `${systemUrl(file.location)}?mode=ro${hasLog ? "" : "&immutable=1"}`;
  const connection = new Driver(url);
  const rows = (sql: string): Iterable<unknown[]> =>
    connection.prepare(sql).raw(true).safeIntegers(true).iterate() as Iterable<unknown[]>;
  try {
    const [[name]] = [...rows("PRAGMA encoding")];
    const decoder = new TextDecoder(String(name), { ignoreBOM: true });
    return {
      rows,
      columns: (sql) => connection.prepare(sql).columns(),
      encoding: decoder.encoding,
      decode: (text) => decoder.decode(text as Uint8Array),
      close: () => void connection.close(),
    };
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** SQLite would read the missing part of a last page as zeros. */
function checkLength(header: Buffer, size: number): void {
  if (header.length < HEADER_BYTES) throw new Error("it has no header");
  const pageBytes = header.readUInt16BE(16) === 1 ? 65536 : header.readUInt16BE(16);
  const isCountValid = header.readUInt32BE(24) === header.readUInt32BE(92);
  const pages = isCountValid ? header.readUInt32BE(28) : Math.ceil(size / pageBytes);
  if (size < pages * pageBytes) throw new Error("it is shorter than its header says");
}

/** Whether SQLite refused a statement, as opposed to the file. */
export function isSqlError(error: unknown): boolean {
  return !(error instanceof PairmillError) && (error as { code?: string }).code === "SQLITE_ERROR";
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
