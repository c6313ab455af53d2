// The pairs' counts, summed over all segments. Its host is src/learn/ranking.ts.
import * as accounts from "../rank/account";
import { reserveHeap } from "../rank/heap";
import { PAIR, RANK, rankReaches, setLastOf } from "../rank/order";
import * as pairs from "../rank/pairs";
import { endRound, isListed } from "../rank/round";
import * as sections from "../rank/sections";
import { reserveSelection } from "../rank/select";

export { heapTop } from "../heap";
export { account, addFollowers, setLength } from "../rank/account";
export { best, retire, startRound } from "../rank/round";
export { nextSection, reserveReport } from "../rank/sections";
export { gatherCandidates } from "../rank/select";

const scratchRank = memory.data(RANK, 16);

export function reserve(capacity: u32, vocabSize: u32, maxTokenBytes: f64, rows: u32): void {
  pairs.reservePairs(capacity);
  reserveHeap(capacity);
  reserveSelection(capacity);
  accounts.reserveAccounts(vocabSize, maxTokenBytes, 2 * rows);
  sections.reserveSections(vocabSize);
}

export function reset(minCount: f64): void {
  pairs.clearPairs(minCount);
  endRound();
}

/** Whether every pair of at least this count is in the table. */
export function follows(count: f64): bool {
  setLastOf(scratchRank, count);
  return rankReaches(scratchRank, pairs.tableFloor);
}

export function startReports(): void {
  sections.clearInbox();
  accounts.clearKept();
}

export function ignoreFollower(token: u32): void {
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
  return accounts.kept;
}

export function keptNumbers(): u32 {
  return (accounts.keptEnd - accounts.kept) >> 3;
}
