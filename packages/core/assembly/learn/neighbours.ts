// What one merge, or one token's census, finds next to it. Neighbour n is token `n >> 1`, on the
// left if n is even and on the right if odd. Its entry is 16 bytes: the weight of its occurrences
// (f64), their number (u32), and the list of their positions.
//
// The findings go to the host as a section of the report (see src/learn/messages.ts). Their lists
// wait beside the report until the host says which to keep.
import { allocate, allocateTouched } from "../heap";
import { setList } from "./listing";
import { freeList } from "./lists";

const ENTRY: u32 = 16;
const OCCURRENCES: u32 = 8;
export const LIST: u32 = 12;
/** Neighbour, weight and occurrences, as three f64. */
const ROW: u32 = 24;
const END_OF_SECTION: f64 = -1;

let entries: usize = 0;
let touched: usize = 0;
let touchedCount: u32 = 0;
export let report: usize = 0;
export let rowCount: u32 = 0;
let rowLists: usize = 0;

export function reserveNeighbours(vocabSize: u32, rows: u32): void {
  entries = allocateTouched(2 * vocabSize * ENTRY);
  touched = allocate((2 * vocabSize + 1) << 2);
  report = allocate(rows * ROW);
  rowLists = allocate(rows << 2);
}

/** Returns the neighbour's entry. */
// @inline
export function note(neighbour: u32, weight: f64, occurrences: u32): usize {
  const entry = entries + neighbour * ENTRY;
  const before = load<u32>(entry, OCCURRENCES);
  if (before === 0) store<u32>(touched + (touchedCount++ << 2), neighbour);
  store<f64>(entry, load<f64>(entry) + weight);
  store<u32>(entry, before + occurrences, OCCURRENCES);
  return entry;
}

export function endSection(): void {
  let row = rowCount;
  for (let i: u32 = 0; i < touchedCount; i++, row++) {
    const neighbour = load<u32>(touched + (i << 2));
    const entry = entries + neighbour * ENTRY;
    store<f64>(report + row * ROW, <f64>neighbour);
    store<f64>(report + row * ROW, load<f64>(entry), 8);
    store<f64>(report + row * ROW, <f64>load<u32>(entry, OCCURRENCES), 16);
    store<usize>(rowLists + (row << 2), load<usize>(entry, LIST));
    v128.store(entry, i64x2.splat(0));
  }
  store<f64>(report + row * ROW, END_OF_SECTION);
  rowCount = row + 1;
  touchedCount = 0;
}

export function clearReport(): void {
  rowCount = 0;
}

/**
 * Numbers some of the report's lists, frees the others, and clears it. For each section, `keep` has
 * pairs of f64, neighbour and number, and then END_OF_SECTION.
 */
export function settleReport(keep: usize): void {
  for (let row: u32 = 0; row < rowCount; row++, keep += 8) {
    const first = keep;
    // The entries are clear between merges, so they can carry the numbers to the rows.
    for (; load<f64>(keep) !== END_OF_SECTION; keep += 16) {
      store<u32>(entryAt(keep), <u32>load<f64>(keep, 8) + 1, LIST);
    }
    for (; load<f64>(report + row * ROW) !== END_OF_SECTION; row++) {
      const number = load<u32>(entryAt(report + row * ROW), LIST);
      const list = load<usize>(rowLists + (row << 2));
      if (number) setList(number - 1, list);
      else freeList(list, <u32>load<f64>(report + row * ROW, 16));
    }
    for (let at = first; at < keep; at += 16) store<u32>(entryAt(at), 0, LIST);
  }
  clearReport();
}

// @inline
function entryAt(neighbourAddress: usize): usize {
  return entries + <u32>load<f64>(neighbourAddress) * ENTRY;
}
