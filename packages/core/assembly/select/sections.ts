// Sums the segments' reports, one section at a time.
//
// The inbox holds the reports, each after a row that has its length in bytes and the offset of its
// next section (u32 each). A neighbour's sum is its weight and its occurrences (f64 each).
import { allocate, allocateTouched, reserveUpTo } from "../heap";
import { endsSection, NEIGHBOUR, OCCURRENCES, ROW } from "../learn/rows";
import { keepTouches } from "../touch";

const SUM: u32 = 16;
export const SUM_OCCURRENCES: u32 = 8;
const NEXT_SECTION: u32 = 4;

let sums: usize = 0;
let neighbours: usize = 0;
/** How many neighbours the current section has. */
export let neighbourCount: u32 = 0;
let inbox: usize = 0;
let inboxEnd: usize = 0;

/** The last allocation, since the inbox grows. */
export function reserveSections(vocabSize: u32): void {
  sums = allocateTouched(2 * vocabSize * SUM);
  neighbours = allocate((2 * vocabSize + 1) << 2);
  inbox = allocate(0);
}

export function clearInbox(): void {
  inboxEnd = inbox;
}

/** Returns where the host copies a report. */
export function reserveReport(bytes: u32): usize {
  const head = inboxEnd;
  reserveUpTo(<u64>head + ROW + bytes);
  inboxEnd += ROW + bytes;
  store<u32>(head, ROW + bytes);
  store<u32>(head, ROW, NEXT_SECTION);
  return head + ROW;
}

// @inline
export function neighbourAt(index: u32): u32 {
  return load<u32>(neighbours + (index << 2));
}

// @inline
export function sumOf(neighbour: u32): usize {
  return sums + neighbour * SUM;
}

// @inline
export function clearSum(neighbour: u32): void {
  v128.store(sumOf(neighbour), i64x2.splat(0));
}

export function nextSection(): void {
  for (let i: u32 = 0; i < neighbourCount; i++) clearSum(neighbourAt(i));
  let count: u32 = 0;
  for (let head = inbox; head < inboxEnd; head += load<u32>(head)) {
    const first = head + load<u32>(head, NEXT_SECTION);
    let row = first;
    let touched: u32 = 0;
    for (; !endsSection(row); row += ROW) touched += load<u32>(sumOf(load<u32>(row, NEIGHBOUR)));
    keepTouches(touched);
    store<u32>(head, row + ROW - head, NEXT_SECTION);
    for (let at = first; at < row; at += ROW) {
      const sum = sumOf(load<u32>(at, NEIGHBOUR));
      store<u32>(neighbours + (count << 2), load<u32>(at, NEIGHBOUR));
      count += <u32>(load<u64>(sum, SUM_OCCURRENCES) === 0);
      store<f64>(sum, load<f64>(sum) + load<f64>(at));
      const occurrences = load<f64>(sum, SUM_OCCURRENCES) + <f64>load<u32>(at, OCCURRENCES);
      store<f64>(sum, occurrences, SUM_OCCURRENCES);
    }
  }
  neighbourCount = count;
}
