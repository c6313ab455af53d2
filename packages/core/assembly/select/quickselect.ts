// Finds the lowest floor at which the pairs above it fit a budget, by quickselect.
import { allocate } from "../heap";
import { entryOf, lastNumber, PAIR_OCCURRENCES, tableFloor } from "./pairs";
import { copyPriority, PAIR, PRIORITY, priorityReaches } from "./priority";

/** The most positions that a list leaves unused in its last block. */
const LIST_SLACK: f64 = 14;

const pivot = memory.data(PRIORITY, 16);
/** The addresses of the entries to select from. */
let candidates: usize = 0;

export function reserveSelection(pairs: u32): void {
  candidates = allocate((pairs + 1) << 2);
}

/** Gathers the pairs that reach the table's floor, and returns how many there are. */
export function gatherCandidates(): u32 {
  let count: u32 = 0;
  for (let number: u32 = 1; number <= lastNumber; number++) {
    store<usize>(candidates + (count << 2), entryOf(number));
    count += <u32>priorityReaches(entryOf(number), tableFloor);
  }
  return count;
}

/**
 * Sets `floor` so that the pairs that reach it are at most `pairs`, and their lists in all
 * segments hold at most `positions`. The best pair always reaches it.
 */
export function selectFloor(floor: usize, pairs: u32, positions: f64, segments: f64): void {
  const all = gatherCandidates();
  if (all <= pairs && positionsOf(0, all, segments) <= positions) {
    copyPriority(floor, tableFloor);
    return;
  }
  // What is before `start` is taken, and what is from `end` on is not.
  for (let start: u32 = 0, end = all; start < end; ) {
    copyPriority(pivot, candidateAt(start + ((end - start) >> 1)));
    const middle = partition(start, end);
    const cost = positionsOf(start, middle, segments);
    if ((middle <= pairs && cost <= positions) || middle === 1) {
      positions -= cost;
      start = middle;
      copyPriority(floor, pivot);
    } else {
      end = withoutPivot(start, middle);
    }
  }
}

// @inline
function candidateAt(index: u32): usize {
  return load<usize>(candidates + (index << 2));
}

function positionsOf(start: u32, end: u32, segments: f64): f64 {
  let positions: f64 = 0;
  for (let i = start; i < end; i++) {
    const occurrences = load<f64>(candidateAt(i), PAIR_OCCURRENCES);
    positions += occurrences + LIST_SLACK * min(occurrences, segments);
  }
  return positions;
}

/** Moves the candidates that reach the pivot to the front of a stretch, and returns their end. */
function partition(start: u32, end: u32): u32 {
  let middle = start;
  for (let i = start; i < end; i++) {
    const entry = candidateAt(i);
    store<usize>(candidates + (i << 2), candidateAt(middle));
    store<usize>(candidates + (middle << 2), entry);
    middle += <u32>priorityReaches(entry, pivot);
  }
  return middle;
}

function withoutPivot(start: u32, end: u32): u32 {
  let i = start;
  while (load<u64>(candidateAt(i), PAIR) !== load<u64>(pivot, PAIR)) i++;
  store<usize>(candidates + (i << 2), candidateAt(end - 1));
  return end - 1;
}
