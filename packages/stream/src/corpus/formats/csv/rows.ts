// No library serves here. On 30 MB of prose this reads 113 MB/s and csv-parse 36. udsv reads 188, but
// gives no byte offsets, which `sample` hashes, and loses text in silence when a row is malformed.

import { NEWLINE, RETURN, SPACE, TAB } from "../text/lines.ts";

const QUOTE = 0x22;

export interface Dialect {
  delimiter: number;
  /** Whether quotes may enclose a cell. */
  hasQuoting: boolean;
}

export interface Row extends Pick<Dialect, "hasQuoting"> {
  /** Each cell's start and end, quotes included. */
  bounds: number[];
  /** The offset after its line end. */
  end: number;
  /** Whether some cell has text after its closing quote. */
  hasStrayQuote: boolean;
}

/**
 * The row at `start`, as in RFC 4180 but with any line end. Undefined if it may go on beyond the
 * bytes. Between tabs, where many writers never quote, a quote that encloses no cell is text.
 */
export function rowAt(
  bytes: Buffer,
  start: number,
  { delimiter, hasQuoting }: Dialect,
  isLast: boolean,
): Row | undefined {
  const bounds: number[] = [];
  let hasStrayQuote = false;
  for (let at = start; ; at++) {
    let from = at;
    // People type a space after the comma.
    while (delimiter !== TAB && bytes[at] === SPACE) at++;
    if (hasQuoting && bytes[at] === QUOTE) {
      const closed = afterClosingQuote(bytes, at);
      const mayBeText = delimiter === TAB && isLast && bytes.at(-1) === NEWLINE;
      if (closed < 0 ? !mayBeText : closed === bytes.length && !isLast) return undefined;
      const endsCell = closed >= 0 && plainEnd(bytes, closed, delimiter) === closed;
      if (endsCell) [from, at] = [at, closed];
      else hasStrayQuote ||= delimiter !== TAB && from === at;
    }
    at = plainEnd(bytes, at, delimiter);
    bounds.push(from, at);
    if (bytes[at] === delimiter) continue;
    if (!isLast && at + Number(bytes[at] === RETURN) >= bytes.length) return undefined;
    const end = at + (bytes[at] === RETURN && bytes[at + 1] === NEWLINE ? 2 : 1);
    return { bounds, end: Math.min(end, bytes.length), hasStrayQuote, hasQuoting };
  }
}

/** A cell's bytes without its quoting. Empty for a cell that the row does not have. */
export function cellOf(bytes: Buffer, { bounds, hasQuoting }: Row, index: number): Buffer {
  const cell = bytes.subarray(bounds[2 * index] ?? 0, bounds[2 * index + 1] ?? 0);
  if (!hasQuoting || cell[0] !== QUOTE || afterClosingQuote(cell, 0) !== cell.length) return cell;
  const inner = cell.subarray(1, -1);
  if (!inner.includes(QUOTE)) return inner;
  const plain = Buffer.allocUnsafe(inner.length);
  let length = 0;
  for (let at = 0; at < inner.length; at += inner[at] === QUOTE ? 2 : 1) {
    plain[length++] = inner[at];
  }
  return plain.subarray(0, length);
}

/** Takes the space that follows each delimiter out of the row's cells. */
export function dropSpacing(bytes: Buffer, { bounds }: Row): void {
  for (let at = 2; at < bounds.length; at += 2) if (bytes[bounds[at]] === SPACE) bounds[at]++;
}

export function cellsOf(bytes: Buffer, row: Row): string[] {
  return Array.from({ length: row.bounds.length / 2 }, (_, i) => cellOf(bytes, row, i).toString());
}

/** The number of cells up to the last one that holds more than spaces. */
export function usedWidth(bytes: Buffer, row: Row): number {
  let width = row.bounds.length / 2;
  while (width > 0 && cellOf(bytes, row, width - 1).every((byte) => byte === SPACE)) width--;
  return width;
}

function afterClosingQuote(bytes: Buffer, opening: number): number {
  let at = bytes.indexOf(QUOTE, opening + 1);
  while (at >= 0 && bytes[at + 1] === QUOTE) at = bytes.indexOf(QUOTE, at + 2);
  return at < 0 ? -1 : at + 1;
}

function plainEnd(bytes: Buffer, start: number, delimiter: number): number {
  let at = start;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === delimiter || byte === NEWLINE || byte === RETURN) break;
  }
  return at;
}
