// Which pairs have lists in this round, and which of those is the best. The heap holds them all; a
// count there may be too high, and is checked when it comes to the top.
import { clearHeap, heapSize, pop, push, replaceTop, top } from "./heap";
import { capacity, entryOf, find, insert, isFull, lastNumber, sweep, tableFloor } from "./pairs";
import { PAIR, PRIORITY, priorityReaches, reaches, setLastOf } from "./priority";
import { selectFloor } from "./quickselect";

/** Every pair that reaches this, and the table's floor, has lists. */
export const listFloor = memory.data(PRIORITY, 16);

export function endRound(): void {
  setLastOf(listFloor, Infinity);
  clearHeap();
}

export function startRound(pairs: u32, positions: f64, segments: f64): void {
  selectFloor(listFloor, pairs, positions, segments);
  fillHeap();
}

// @inline
export function isListed(entry: usize): bool {
  return priorityReaches(entry, listFloor) && priorityReaches(entry, tableFloor);
}

function fillHeap(): void {
  clearHeap();
  for (let number: u32 = 1; number <= lastNumber; number++) {
    const entry = entryOf(number);
    if (isListed(entry)) push(load<f64>(entry), load<u64>(entry, PAIR));
  }
}

/** Adds a new pair that reaches the table's floor. If the table is full, that floor rises first. */
export function addPair(pair: u64, count: f64, occurrences: f64): void {
  if (isFull()) {
    selectFloor(tableFloor, capacity >> 1, Infinity, 0);
    sweep();
    fillHeap();
    if (!reaches(count, pair, tableFloor)) return;
  }
  insert(pair, count, occurrences);
  if (reaches(count, pair, listFloor)) push(count, pair);
}

/** The number of the best pair, or 0 if that may be one without lists. */
export function best(): u32 {
  while (heapSize > 0) {
    const pair = load<u64>(top, PAIR);
    const number = find(pair);
    const entry = entryOf(number);
    if (!isListed(entry)) pop();
    else if (load<f64>(entry) < load<f64>(top)) replaceTop(load<f64>(entry), pair);
    else return number;
  }
  return 0;
}

/** Removes the best pair, once it is merged or passed over. */
export function removeBest(number: u32): void {
  store<f64>(entryOf(number), 0);
  pop();
}
