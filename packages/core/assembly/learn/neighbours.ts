// What one merge, or one token's census, finds next to it. Neighbour n is token `n >> 1`, on the
// left if n is even and on the right if odd. Its entry is 16 bytes: the weight of its occurrences
// (f64), their number (u32), and the list of their positions.
import { allocate } from "../heap";
import { freeList } from "./lists";

const ENTRY: u32 = 16;
const OCCURRENCES: u32 = 8;
export const LIST: u32 = 12;

let entries: usize = 0;
let touched: usize = 0;
let touchedCount: u32 = 0;
/** Where `report` writes: neighbour, weight and occurrences, as three f64. */
export let reportAddress: usize = 0;

export function reserveNeighbours(vocabSize: u32): void {
  entries = allocate(2 * vocabSize * ENTRY);
  touched = allocate((2 * vocabSize + 1) << 2);
  reportAddress = allocate(2 * vocabSize * 24);
}

/** Returns the neighbour's entry. */
// @inline
export function note(neighbour: u32, weight: f64, occurrences: u32): usize {
  const entry = entries + neighbour * ENTRY;
  const before = load<u32>(entry, OCCURRENCES);
  store<u32>(touched + (touchedCount << 2), neighbour);
  touchedCount += <u32>(before === 0);
  store<f64>(entry, load<f64>(entry) + weight);
  store<u32>(entry, before + occurrences, OCCURRENCES);
  return entry;
}

/** Returns the number of neighbours written. */
export function report(): u32 {
  for (let i: u32 = 0; i < touchedCount; i++) {
    const neighbour = load<u32>(touched + (i << 2));
    const entry = entries + neighbour * ENTRY;
    const out = reportAddress + i * 24;
    store<f64>(out, <f64>neighbour);
    store<f64>(out, load<f64>(entry), 8);
    store<f64>(out, <f64>load<u32>(entry, OCCURRENCES), 16);
  }
  return touchedCount;
}

/** Hands over a neighbour's list, which `forgetNeighbours` would free. */
export function takeList(neighbour: u32): usize {
  const entry = entries + neighbour * ENTRY;
  const list = load<usize>(entry, LIST);
  store<usize>(entry, 0, LIST);
  return list;
}

export function forgetNeighbours(): void {
  for (let i: u32 = 0; i < touchedCount; i++) {
    const entry = entries + load<u32>(touched + (i << 2)) * ENTRY;
    if (load<usize>(entry, LIST)) freeList(load<usize>(entry, LIST), load<u32>(entry, OCCURRENCES));
    v128.store(entry, i64x2.splat(0));
  }
  touchedCount = 0;
}
