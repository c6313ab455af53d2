// A 4-ary heap of priorities, best first. A node's four children share one cache line.
import { allocate } from "../heap";
import { copyPriority, PAIR, PRIORITY, priorityReaches, reaches } from "./priority";

export let top: usize = 0;
export let heapSize: u32 = 0;

export function reserveHeap(capacity: u32): void {
  top = allocate((capacity + 3) * PRIORITY) + 3 * PRIORITY;
}

export function clearHeap(): void {
  heapSize = 0;
}

export function push(count: f64, pair: u64): void {
  let hole = heapSize++;
  for (; hole > 0 && reaches(count, pair, nodeAt((hole - 1) >> 2)); hole = (hole - 1) >> 2) {
    copyPriority(nodeAt(hole), nodeAt((hole - 1) >> 2));
  }
  fill(hole, count, pair);
}

export function pop(): void {
  const last = nodeAt(--heapSize);
  replaceTop(load<f64>(last), load<u64>(last, PAIR));
}

export function replaceTop(count: f64, pair: u64): void {
  let hole: u32 = 0;
  for (let first: u32 = 1; first < heapSize; first = 4 * hole + 1) {
    const last = heapSize - 1;
    const child = better(
      better(first, min(first + 1, last)),
      better(min(first + 2, last), min(first + 3, last)),
    );
    if (reaches(count, pair, nodeAt(child))) break;
    copyPriority(nodeAt(hole), nodeAt(child));
    hole = child;
  }
  fill(hole, count, pair);
}

// @inline
function nodeAt(index: u32): usize {
  return top + index * PRIORITY;
}

/** Arithmetic, since a branch here would be mispredicted half the time. */
// @inline
function better(a: u32, b: u32): u32 {
  return b + ((a - b) & -(<u32>priorityReaches(nodeAt(a), nodeAt(b))));
}

// @inline
function fill(index: u32, count: f64, pair: u64): void {
  store<f64>(nodeAt(index), count);
  store<u64>(nodeAt(index), pair, PAIR);
}
