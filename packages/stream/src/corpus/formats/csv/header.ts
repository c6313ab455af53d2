import { PairmillError } from "@pairmill/core";
import { wantedFields } from "../../documents/field-path.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field } from "../../documents/reader.ts";
import type { Declared } from "../../files/input-file.ts";
import { showName } from "../../files/show-names.ts";
import { chooseTextFields, findField, folded, isUsualName, nameOfField } from "../text-field.ts";
import { cellsOf, type Dialect, rowAt } from "./rows.ts";

/** How a table is laid out. */
export interface Header extends Dialect {
  names: string[];
  textColumns: number[];
  /** Whether a space follows each delimiter, and so is no part of a cell. */
  isSpaced: boolean;
  /** The offset of the first row of data. */
  end: number;
  /** How many rows above the header hold anything, such as a title. */
  titleRows: number;
}

/** What is known of a table before it is looked at. */
interface Known extends Declared {
  usualDelimiter: number;
  settings: ReadSettings;
  /** The file, as messages show it. */
  place: string;
}

interface SampleRow {
  cells: string[];
  /** How many of them are not blank. */
  filled: number;
  /** How many there are up to the last that is not blank. */
  width: number;
  end: number;
}

const DELIMITERS = [...Buffer.from(",;\t|")];
const MAX_ROWS_ABOVE = 20;
const SAMPLE_ROWS = 200;
const LONGEST_NAME = 64;
const NUMBER = /^\s*[-+]?\d[\d.,]*(e[-+]?\d+)?\s*$/i;

/** Finds the delimiter and the header in a file's start. Undefined if that holds no whole row. */
export function findHeader(sample: Buffer, isWhole: boolean, known: Known): Header | undefined {
  const { settings, place, columnNames } = known;
  const wanted = wantedFields(settings);
  const hasQuoting = settings.quoting !== "none";
  const layouts = delimitersFor(known).map((delimiter) => {
    const rows = rowsIn(sample, { delimiter, hasQuoting }, isWhole);
    if (!columnNames) return { delimiter, ...layoutOf(rows, wanted) };
    const all = [sampleRow(columnNames, 0), ...rows];
    return { delimiter, rows: all, index: 0, isNamed: true, score: evenness(all) };
  });
  const { delimiter, rows, index, isNamed } = layouts.reduce((a, b) => (b.score > a.score ? b : a));
  if (index < 0) return undefined;

  const names = rows[index].cells.map((name) => name.trim());
  const data = rows.slice(index + 1).filter((row) => row.filled > 0);
  if (!isNamed && !isWhole && data.length === 0) return undefined;
  if (!isNamed && looksLikeData(names)) throw noHeader(place, names);
  const isDeclared = isNamed && (wanted.length > 0 || names.map(folded).includes("text"));
  const rival = rows.slice(0, index).find((row) => mayBeHeader(row, rows[index]));
  if (rival && !isDeclared) throw twoHeaders(place, rival.cells, names);
  const fields = names.map((name, column): Field => {
    const isWords = data.some(({ cells }) => cells[column]?.trim() && !NUMBER.test(cells[column]));
    return { path: [name], holdsText: isWords || namesText(name, wanted) };
  });
  const named = fields.filter(({ path }) => path[0] !== "");
  const textColumns = chooseTextFields(named, wanted, place)
    .map(nameOfField)
    .map((name) => {
      if (names.indexOf(name) === names.lastIndexOf(name)) return names.indexOf(name);
      const message = `${place}: several columns are named ${showName(name)}`;
      throw new PairmillError("UNKNOWN_FIELD", message, { hint: "rename all but one of them" });
    });
  const titleRows = rows.slice(0, index).filter((row) => row.filled > 0).length;
  const { cells, end } = rows[index];
  const isSpaced = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
  return { delimiter, hasQuoting, names, textColumns, isSpaced, end, titleRows };
}

/** The likeliest comes first. */
function delimitersFor({ delimiter, usualDelimiter, place }: Known): number[] {
  if (delimiter === undefined) return [...new Set([usualDelimiter, ...DELIMITERS])];
  if (Buffer.byteLength(delimiter) === 1) return [delimiter.charCodeAt(0)];
  const message = `${place}: its card gives the delimiter ${showName(delimiter)}, which is not one byte`;
  throw new PairmillError("UNSUPPORTED", message, { hint: "write it with commas or tabs" });
}

/** Which row is the header, and a score that is highest for the right delimiter. */
function layoutOf(
  rows: SampleRow[],
  wanted: string[],
): { rows: SampleRow[]; index: number; isNamed: boolean; score: number } {
  const named = namedHeader(rows, wanted);
  const index = named >= 0 ? named : firstFullRow(rows);
  // With a wrong delimiter, any line of a long cell is a row of its own.
  const naming = named < 0 ? 0 : named === 0 || rows[named].cells.length > 1 ? 2 : 0.5;
  return { rows, index, isNamed: named >= 0, score: naming + evenness(rows.slice(index)) };
}

/** The share of the rows that are as wide as the first, if that has several cells. */
function evenness(rows: SampleRow[]): number {
  const width = rows[0]?.cells.length ?? 0;
  const filled = rows.filter((row) => row.filled > 0);
  const even = filled.filter((row) => row.cells.length === width);
  return width > 1 ? even.length / Math.max(1, filled.length) : 0;
}

function sampleRow(cells: string[], end: number): SampleRow {
  const isFilled = (cell: string): boolean => cell.trim() !== "";
  return {
    cells,
    filled: cells.filter(isFilled).length,
    width: cells.findLastIndex(isFilled) + 1,
    end,
  };
}

function rowsIn(sample: Buffer, dialect: Dialect, isWhole: boolean): SampleRow[] {
  const rows: SampleRow[] = [];
  for (let at = 0; at < sample.length && rows.length < SAMPLE_ROWS; ) {
    const row = rowAt(sample, at, dialect, isWhole);
    if (!row) break;
    rows.push(sampleRow(cellsOf(sample, row), row.end));
    at = row.end;
  }
  return rows;
}

/** The first row that names the text, if what stands above it can be no table of its own. */
function namedHeader(rows: SampleRow[], wanted: string[]): number {
  return rows.slice(0, MAX_ROWS_ABOVE + 1).findIndex((row, index) => {
    if (!row.cells.some((cell) => namesText(cell, wanted))) return false;
    const above = rows.slice(0, index);
    // A cell of data may say "story" or "text" too.
    if (looksLikeData(row.cells) && above.some((each) => mayBeHeader(each, row))) return false;
    const isSetApart = above.at(-1)?.filled === 0;
    return isSetApart || above.every(({ width }) => width < row.width);
  });
}

/** Whether a row could name the columns of a later one. R and pandas leave the first unnamed. */
function mayBeHeader(row: SampleRow, later: SampleRow): boolean {
  const isTitle = row.width <= 1 && later.width > 1;
  return row.filled > 0 && !isTitle && row.width >= later.width - 1 && !looksLikeData(row.cells);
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

function namesText(name: string, wanted: string[]): boolean {
  if (wanted.length === 0) return isUsualName(name);
  return wanted.some((each) => findField([{ path: [name], holdsText: true }], each));
}

function looksLikeData(names: string[]): boolean {
  const isSentence = (name: string): boolean =>
    name.split(" ").length > 4 || /\s.*[.!]$/.test(name);
  return names.some((name) => NUMBER.test(name) || name.length > LONGEST_NAME || isSentence(name));
}

function noHeader(place: string, cells: string[]): PairmillError {
  const message = `${place}: the first row is no header\n  it has: ${showRow(cells)}`;
  return new PairmillError("UNKNOWN_FIELD", message, {
    hint: 'add a row of column names; or name the text\'s column with `field`; or pass `format: "text"`',
  });
}

function twoHeaders(place: string, first: string[], second: string[]): PairmillError {
  const rows = `one has: ${showRow(first)}\n  the other: ${showRow(second)}`;
  return new PairmillError("UNKNOWN_FIELD", `${place}: two rows could be the header\n  ${rows}`, {
    hint: "name the text's column with `field`, or remove the rows above the header",
  });
}

function showRow(cells: string[]): string {
  return cells.slice(0, 5).map(showName).join(", ");
}
