// The pairs' counts, summed over all segments. Its host is src/learn/selector.ts.

import { reserveHeap } from "../select/heap";
import * as pairs from "../select/pairs";
import { copyPriority, PAIR, PRIORITY, pairOf, priorityReaches } from "../select/priority";
import { reserveSelection } from "../select/quickselect";
import { endRound, isListed } from "../select/round";
import * as sections from "../select/sections";
import * as updates from "../select/updates";

export { heapTop } from "../heap";
export { gatherCandidates } from "../select/quickselect";
export { best, removeBest, startRound } from "../select/round";
export { setRules } from "../select/rules";
export { nextSection, reserveReport } from "../select/sections";
export { addSuccessors, updateCounts } from "../select/updates";

/** No pair after this is merged. */
const lowestFloor = memory.data(PRIORITY, 16);

export function reserve(capacity: u32, vocabSize: u32, rows: u32): void {
  pairs.reservePairs(capacity);
  reserveHeap(capacity);
  reserveSelection(capacity);
  updates.reserveUpdates(2 * rows);
  sections.reserveSections(vocabSize);
}

export function setLowestFloor(count: f64, left: u32, right: u32): void {
  store<f64>(lowestFloor, count);
  store<u64>(lowestFloor, pairOf(left, right), PAIR);
}

export function reset(minCount: f64): void {
  pairs.clearPairs(minCount);
  if (tracksAll()) copyPriority(pairs.tableFloor, lowestFloor);
  endRound();
}

/** Whether every pair that may be merged is in the table. */
export function tracksAll(): bool {
  return priorityReaches(lowestFloor, pairs.tableFloor);
}

export function startReports(): void {
  sections.clearInbox();
  updates.clearKept();
}

export function ignoreSuccessor(token: u32): void {
  sections.clearSum((token << 1) | 1);
}

/** The first number above this one whose pair has lists, or 0. */
export function nextListed(number: u32): u32 {
  while (++number <= pairs.lastNumber) if (isListed(pairs.entryOf(number))) return number;
  return 0;
}

export function leftOf(number: u32): u32 {
  return load<u32>(pairs.entryOf(number), PAIR + 4);
}

export function rightOf(number: u32): u32 {
  return load<u32>(pairs.entryOf(number), PAIR);
}

export function countOf(number: u32): f64 {
  return load<f64>(pairs.entryOf(number));
}

export function occurrencesOf(number: u32): f64 {
  return load<f64>(pairs.entryOf(number), pairs.PAIR_OCCURRENCES);
}

export function keptAddress(): usize {
  return updates.kept;
}

export function keptNumbers(): u32 {
  return (updates.keptEnd - updates.kept) >> 3;
}
