// The pairs' counts, summed over all segments. Its host is src/learn/selector.ts.

import { reserveHeap } from "../select/heap";
import * as pairs from "../select/pairs";
import { PAIR, PRIORITY, priorityReaches, setLastOf } from "../select/priority";
import { reserveSelection } from "../select/quickselect";
import { endRound, isListed } from "../select/round";
import * as sections from "../select/sections";
import * as updates from "../select/updates";

export { heapTop } from "../heap";
export { gatherCandidates } from "../select/quickselect";
export { best, removeBest, startRound } from "../select/round";
export { nextSection, reserveReport } from "../select/sections";
export { addSuccessors, setLength, updateCounts } from "../select/updates";

const scratch = memory.data(PRIORITY, 16);

export function reserve(capacity: u32, vocabSize: u32, maxTokenBytes: f64, rows: u32): void {
  pairs.reservePairs(capacity);
  reserveHeap(capacity);
  reserveSelection(capacity);
  updates.reserveUpdates(vocabSize, maxTokenBytes, 2 * rows);
  sections.reserveSections(vocabSize);
}

export function reset(minCount: f64): void {
  pairs.clearPairs(minCount);
  endRound();
}

/** Whether every pair of at least this count is in the table. */
export function tracks(count: f64): bool {
  setLastOf(scratch, count);
  return priorityReaches(scratch, pairs.tableFloor);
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
