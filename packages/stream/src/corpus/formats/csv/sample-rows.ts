// Tells the header from the titles above it and the data below it, in the first rows of a table.

import { findField, isUsualName } from "../text-field.ts";
import { cellsOf, type Dialect, rowAt } from "./rows.ts";

export interface SampleRow {
  cells: string[];
  /** How many of them are not blank. */
  filled: number;
  /** How many there are up to the last that is not blank. */
  width: number;
  end: number;
}

const MAX_ROWS_ABOVE = 20;
const SAMPLE_ROWS = 200;
const LONGEST_NAME = 64;
const NUMBER = /^\s*[-+]?\d[\d.,]*(e[-+]?\d+)?\s*$/i;

/** Which row is the header, and a score that is highest for the right delimiter. */
export function headerRowIn(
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
export function evenness(rows: SampleRow[]): number {
  const width = rows[0]?.cells.length ?? 0;
  const filled = rows.filter((row) => row.filled > 0);
  const even = filled.filter((row) => row.cells.length === width);
  return width > 1 ? even.length / Math.max(1, filled.length) : 0;
}

export function sampleRow(cells: string[], end: number): SampleRow {
  const isFilled = (cell: string): boolean => cell.trim() !== "";
  return {
    cells,
    filled: cells.filter(isFilled).length,
    width: cells.findLastIndex(isFilled) + 1,
    end,
  };
}

export function rowsIn(
  sample: Buffer,
  start: number,
  dialect: Dialect,
  isWhole: boolean,
): SampleRow[] {
  const rows: SampleRow[] = [];
  for (let at = start; at < sample.length && rows.length < SAMPLE_ROWS; ) {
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
export function mayBeHeader(row: SampleRow, later: SampleRow): boolean {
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

export function namesText(name: string, wanted: string[]): boolean {
  if (wanted.length === 0) return isUsualName(name);
  return wanted.some((each) => findField([{ path: [name], holdsText: true }], each));
}

export function looksLikeData(names: string[]): boolean {
  const isSentence = (name: string): boolean =>
    name.split(" ").length > 4 || /\s.*[.!]$/.test(name);
  return names.some((name) => NUMBER.test(name) || name.length > LONGEST_NAME || isSentence(name));
}

/** Nothing beside it shows that the first row of a single column is a name, so it must be one word. */
export function isDoubtfulName([row, next]: SampleRow[]): boolean {
  const isWord = /^\p{L}\S*$/u.test(row.cells[0].trim());
  return row.cells.length === 1 && (!isWord || next?.filled === 0);
}

export function holdsWords(rows: SampleRow[], column: number): boolean {
  const isWords = (cell = ""): boolean =>
    !NUMBER.test(cell) && !/^\s*(true|false)?\s*$/i.test(cell);
  return rows.some(({ cells }) => isWords(cells[column]));
}
