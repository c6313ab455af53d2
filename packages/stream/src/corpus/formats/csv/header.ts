import { PairmillError } from "@pairmill/core";
import type { Field } from "../../documents/reader.ts";
import { showName } from "../../files/show-names.ts";
import { chooseTextField, findField, isUsualName } from "../text-field.ts";
import { cellsOf, rowAt } from "./rows.ts";

/** How a table is laid out. */
export interface Header {
  delimiter: number;
  names: string[];
  textColumn: number;
  /** Whether a space follows each delimiter, and so is no part of a cell. */
  isSpaced: boolean;
  /** The offset of the first row of data. */
  end: number;
  /** How many rows above the header hold anything, such as a title. */
  titleRows: number;
}

interface SampleRow {
  cells: string[];
  /** How many of them are not blank. */
  filled: number;
  end: number;
}

const DELIMITERS = [...Buffer.from(",;\t|")];
const MAX_ROWS_ABOVE = 20;
const SAMPLE_ROWS = 200;
const LONGEST_NAME = 64;
const NUMBER = /^\s*[-+]?\d[\d.,]*(e[-+]?\d+)?\s*$/i;

/** Finds the delimiter and the header in a file's start. Undefined if that holds no whole row. */
export function findHeader(
  sample: Buffer,
  isWhole: boolean,
  usualDelimiter: number,
  wanted: string | null,
  place: string,
): Header | undefined {
  const layouts = [...new Set([usualDelimiter, ...DELIMITERS])].map((delimiter) => {
    const rows = rowsIn(sample, delimiter, isWhole);
    const named = namedHeader(rows, wanted);
    const index = named >= 0 ? named : firstFullRow(rows);
    const width = rows[index]?.cells.length ?? 0;
    const below = rows.slice(index).filter((row) => row.filled > 0);
    const evenness = below.filter((row) => row.cells.length === width).length / below.length;
    return { delimiter, rows, index, score: 2 * Number(named >= 0) + (width > 1 ? evenness : 0) };
  });
  const best = layouts.reduce((a, b) => (b.score > a.score ? b : a));
  const { delimiter, rows, index } = best;
  if (index < 0) return undefined;

  const names = rows[index].cells.map((name) => name.trim());
  const data = rows.slice(index + 1).filter((row) => row.filled > 0);
  const isNamed = best.score >= 2;
  if (!isNamed && !isWhole && data.length === 0) return undefined;
  if (!isNamed && looksLikeData(names)) throw noHeader(place, names);
  const fields = names.map((name, column): Field => {
    const isWords = data.some(({ cells }) => cells[column]?.trim() && !NUMBER.test(cells[column]));
    return { path: [name], holdsText: isWords || namesText(name, wanted) };
  });
  const named = fields.filter(({ path }) => path[0] !== "");
  const [name] = chooseTextField(named, wanted, place);
  if (names.indexOf(name) !== names.lastIndexOf(name)) {
    const message = `${place}: several columns are named ${showName(name)}`;
    throw new PairmillError("UNKNOWN_FIELD", message, { hint: "rename all but one of them" });
  }
  const titleRows = rows.slice(0, index).filter((row) => row.filled > 0).length;
  const { cells, end } = rows[index];
  const isSpaced = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
  return { delimiter, names, textColumn: names.indexOf(name), isSpaced, end, titleRows };
}

function rowsIn(sample: Buffer, delimiter: number, isWhole: boolean): SampleRow[] {
  const rows: SampleRow[] = [];
  for (let at = 0; at < sample.length && rows.length < SAMPLE_ROWS; ) {
    const row = rowAt(sample, at, delimiter, isWhole);
    if (!row) break;
    const cells = cellsOf(sample, row);
    rows.push({ cells, filled: cells.filter((cell) => cell.trim() !== "").length, end: row.end });
    at = row.end;
  }
  return rows;
}

/** The first row that names the text, if what stands above it can be no table of its own. */
function namedHeader(rows: SampleRow[], wanted: string | null): number {
  return rows.slice(0, MAX_ROWS_ABOVE + 1).findIndex(({ cells, filled }, index) => {
    if (!cells.some((cell) => namesText(cell, wanted))) return false;
    const isSetApart = rows[index - 1]?.filled === 0;
    return isSetApart || rows.slice(0, index).every((row) => row.filled < filled);
  });
}

/** The first row that is as wide as most are, and no title padded to that width. */
function firstFullRow(rows: SampleRow[]): number {
  const widths = rows.filter((row) => row.filled > 0).map((row) => row.cells.length);
  const width = widths.sort((a, b) => a - b)[widths.length >> 1];
  const index = rows.slice(0, MAX_ROWS_ABOVE + 1).findIndex(({ cells, filled }) => {
    const isPadded = filled === 0 || (width > 1 && filled === 1 && cells[0].trim() !== "");
    return cells.length === width && !isPadded;
  });
  return index >= 0 ? index : rows.findIndex((row) => row.filled > 0);
}

function namesText(name: string, wanted: string | null): boolean {
  if (wanted === null) return isUsualName(name);
  return findField([{ path: [name], holdsText: true }], wanted) !== undefined;
}

function looksLikeData(names: string[]): boolean {
  const isSentence = (name: string): boolean =>
    name.split(" ").length > 4 || /\s.*[.!]$/.test(name);
  return names.some((name) => NUMBER.test(name) || name.length > LONGEST_NAME || isSentence(name));
}

function noHeader(place: string, cells: string[]): PairmillError {
  const row = cells.slice(0, 5).map(showName).join(", ");
  return new PairmillError(
    "UNKNOWN_FIELD",
    `${place}: the first row is no header\n  it has: ${row}`,
    {
      hint: 'add a row of column names; or name the text\'s column with `field`; or pass `format: "text"`',
    },
  );
}
