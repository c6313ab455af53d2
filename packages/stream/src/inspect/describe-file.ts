import { PairmillError } from "@pairmill/core";
import { wordSettings } from "@pairmill/core/internal";
import { HEAD_BYTES } from "../corpus/bytes/head.ts";
import { copyBytes } from "../corpus/bytes/stored-bytes.ts";
import type { ReadNeeds } from "../corpus/documents/corpus-batch.ts";
import { nameOfPath, textFieldsOf } from "../corpus/documents/field-path.ts";
import type { ReadSettings } from "../corpus/documents/options.ts";
import type { Field, TableSummary } from "../corpus/documents/reader.ts";
import type { FoundFile } from "../corpus/files/find-files.ts";
import { type InputFile, isPipe } from "../corpus/files/input-file.ts";
import type { LeftOutKind } from "../corpus/files/left-out.ts";
import type { Notice } from "../corpus/files/notice.ts";
import { END } from "../corpus/files/ranges.ts";
import { detectFormat, loadReader } from "../corpus/formats/formats.ts";
import { fieldsOf } from "../corpus/formats/json/json-fields.ts";
import { FieldError, nameOfField } from "../corpus/formats/text-field.ts";
import { surveyFile } from "../corpus/plan/survey-file.ts";
import { readRanges } from "../corpus/read/read-ranges.ts";
import { detectWrapper } from "../corpus/read/wrappers.ts";
import type { RunOptions } from "../engine/run-options.ts";

/** A file of a corpus. */
export interface FileDescription {
  /** An absolute path or a URL. */
  location: string;
  /** As stored. */
  storedBytes: number;
  /** Its format; for an archive, that of its first member. Absent if that is not known. */
  format?: string;
  /** The compression and archives around it, outermost first. */
  wrappers: string[];
  /** The field that would be read as text, if it has records and one could be chosen. Several are listed with commas. */
  field?: string;
  /** A database's tables, or the file's records as one table with no name. None for text. */
  tables: {
    name?: string;
    /** Given only where it is known without reading them. */
    rows?: number;
    /** By dotted name. For JSON, those of the first records. */
    columns: { name: string; holdsText: boolean }[];
  }[];
}

export interface Look {
  description: FileDescription;
  /** The starts of its first documents. */
  texts: Uint8Array[];
  notes?: Notice[];
  problem?: PairmillError;
}

const NEEDS: ReadNeeds = {
  cutFor: wordSettings({}),
  places: false,
  fields: [],
  chunkBytes: 16 * 1024,
  bufferBytes: 256 * 1024 * 1024,
};

/** Says as much as can be known of a file, even if it cannot be read with these settings. */
export async function lookAt(
  found: FoundFile,
  settings: ReadSettings,
  wantedTexts: number,
  { tempDir, signal }: Pick<RunOptions, "tempDir" | "signal">,
): Promise<Look | LeftOutKind> {
  const description: FileDescription = {
    location: found.location,
    storedBytes: found.size,
    wrappers: [],
    tables: [],
  };
  const look: Look = { description, texts: [] };
  let tables: TableSummary[] = [];
  try {
    if (!isPipe(found) && found.size > 0) tables = await statedTables(found, settings, description);
    const file = await surveyFile(found, settings, { tempDir, signal });
    if (typeof file === "string") return file;
    look.notes = file.notes;
    if (!isPipe(file)) description.format = file.format;
    description.wrappers = file.details?.wrappers ?? [];
    description.field = textFieldsOf(file).map(nameOfPath).join(", ") || undefined;
    const needsFields = tables.length === 0 && file.format !== "text";
    if (file.format !== "counts" && (wantedTexts > 0 || needsFields)) {
      const needs: ReadNeeds = { ...NEEDS, fields: needsFields ? "all" : [], tempDir };
      const { texts, columns } = await firstRecords(
        { ...file, path: "" },
        settings,
        needs,
        wantedTexts,
        signal,
      );
      look.texts = texts;
      if (columns.length > 0) tables = [{ columns }];
    }
  } catch (error) {
    if (!(error instanceof PairmillError)) throw error;
    look.problem = error;
    if (error instanceof FieldError && tables.length === 0) tables = [{ columns: error.fields }];
  }
  description.tables = tables.map(({ columns, ...table }) => ({
    ...table,
    columns: columns.map((column) => ({ name: nameOfField(column), holdsText: column.holdsText })),
  }));
  return look;
}

/** What the start of a file tells, and its schema if it has one. */
async function statedTables(
  file: FoundFile,
  settings: ReadSettings,
  description: FileDescription,
): Promise<TableSummary[]> {
  const head = await copyBytes(file, 0, HEAD_BYTES);
  const wrapper = detectWrapper(head);
  if (wrapper) description.wrappers = [wrapper.name];
  if (wrapper || settings.format === "counts") return [];
  description.format = settings.format ?? detectFormat(head, file.location);
  return (await loadReader(description.format)).tables?.(file) ?? [];
}

async function firstRecords(
  file: InputFile,
  settings: ReadSettings,
  needs: ReadNeeds,
  count: number,
  signal?: AbortSignal,
): Promise<{ texts: Uint8Array[]; columns: Field[] }> {
  const texts: Uint8Array[] = [];
  const seen: unknown[] = [];
  const batches = readRanges(file, [[0, END]], settings, needs, signal);
  for await (const { bytes, ends, open, records } of batches) {
    for (const record of records ?? []) seen.push({ ...record });
    for (const [index, end] of ends.subarray(0, count - texts.length).entries()) {
      texts.push(
        new Uint8Array(bytes.subarray(ends[index - 1] ?? 0, end).subarray(0, needs.chunkBytes)),
      );
    }
    // The rest of an open document may be the rest of the file.
    if (open || (ends.length > 0 && texts.length === count)) break;
  }
  return { texts, columns: fieldsOf(seen) };
}
