// Sums the neighbours of one merge, or of one token in a recount. They become a section of the
// report. A neighbour's entry is like its row (see rows.ts). In place of the neighbour it has
// the number of its new pair, while merge-log.ts lists that.
//
// The gap between words is noted like a token, since that costs less than a branch. Its entries (a
// wide gap's lie before the first) always have occurrences, so they never look new.
import { allocate } from "../heap";
import { gap } from "./cells";
import { NEIGHBOUR, OCCURRENCES, ROW } from "./rows";

export const NUMBER: u32 = NEIGHBOUR;

export let entries: usize = 0;
let gapEntries: usize = 0;
/** The neighbours of this section. */
let found: usize = 0;
export let foundEnd: usize = 0;
export let report: usize = 0;
export let rowCount: u32 = 0;

export function reserveNeighbours(vocabSize: u32, rows: u32): void {
  entries = allocate(2 * (max(vocabSize, gap<u16>() + 1) + 1) * ROW) + 2 * ROW;
  // A fresh page that is read and then written faults twice.
  memory.fill(entries, 0, 2 * vocabSize * ROW);
  found = foundEnd = allocate((2 * vocabSize + 1) << 2);
  report = allocate(rows * ROW);
}

export function setGap(cell: u32): void {
  if (gapEntries) memory.fill(gapEntries, 0, 2 * ROW);
  gapEntries = entryIn(entries, cell << 1);
  resetGap();
}

function resetGap(): void {
  store<u32>(gapEntries, 1, OCCURRENCES);
  store<u32>(gapEntries, 1, ROW + OCCURRENCES);
}

// @inline
export function entryIn(table: usize, neighbour: u32): usize {
  return table + neighbour * ROW;
}

export function noteSuccessor(token: u32, weight: f64, occurrences: u32): void {
  const neighbour = (token << 1) | 1;
  foundEnd = noteAt(entryIn(entries, neighbour), neighbour, weight, occurrences, foundEnd);
}

/** For a loop that holds `foundEnd` in a local. Returns its next value. */
// @inline
export function noteAt(
  entry: usize,
  neighbour: u32,
  weight: f64,
  occurrences: u32,
  end: usize,
): usize {
  const before = load<u32>(entry, OCCURRENCES);
  store<u32>(end, neighbour);
  store<f64>(entry, load<f64>(entry) + weight);
  store<u32>(entry, before + occurrences, OCCURRENCES);
  return end + ((<u32>(before === 0)) << 2);
}

// @inline
export function setFoundEnd(end: usize): void {
  foundEnd = end;
}

export function endSection(): void {
  let row = report + rowCount * ROW;
  for (let at = found; at < foundEnd; at += 4, row += ROW) {
    const entry = entryIn(entries, load<u32>(at));
    v128.store(row, v128.load(entry));
    store<u32>(row, load<u32>(at), NEIGHBOUR);
    v128.store(entry, i64x2.splat(0));
  }
  v128.store(row, i64x2.splat(0));
  rowCount = (row - report) / ROW + 1;
  foundEnd = found;
  resetGap();
}

export function clearReport(): void {
  rowCount = 0;
}
