// A segment holds some of the distinct words. Its host is src/learn/segment.ts. Functions named
// `…Some` do a slice of a long pass, so that the host's event loop can run in between.
import { allocate } from "../heap";
import * as cells from "../learn/cells";
import * as layout from "../learn/layout";
import * as listing from "../learn/listing";
import { positionsIn, resetLists } from "../learn/lists";
import { mergePair } from "../learn/merge";
import * as mergeLog from "../learn/merge-log";
import * as neighbours from "../learn/neighbours";
import * as recount from "../learn/recount";
import { keepTouches } from "../touch";

export { addMerge, reserveMerges } from "../bpe";
export { heapTop } from "../heap";
export { indexPages, resetSpans, startCompacting } from "../learn/cells";
export { measureSome, reserveBlock } from "../learn/layout";
export { choosePair, startListing } from "../learn/listing";
export { usedPositions } from "../learn/lists";
export { stopLogging } from "../learn/merge-log";
export { maxSuccessors, startRecount } from "../learn/recount";
export { reserveSymbols, setSymbol } from "../learn/spelling";

let isWide = false;
let listRoom: u32 = 0;
let request: usize = 0;

/** Returns where the host copies the groups' weights. */
export function reserveTables(groups: u32, vocabSize: u32, lists: u32, rows: u32): usize {
  // Two numbers for each row of the last report, and four for each merge.
  request = allocate(rows * 32 + 16);
  cells.reserveGroups(groups, vocabSize);
  neighbours.reserveNeighbours(vocabSize, rows);
  recount.reserveRecount(vocabSize);
  listing.reserveListing(lists);
  return cells.groupWeights;
}

export function reportAddress(): usize {
  return neighbours.report;
}

export function requestAddress(): usize {
  return request;
}

export function cellCount(): u32 {
  return cells.cellCount;
}

export function startLayout(wide: bool, hasMerges: bool): u32 {
  isWide = wide;
  neighbours.setGap(isWide ? cells.gap<u32>() : cells.gap<u16>());
  return layout.startLayout(isWide ? 4 : 2, hasMerges);
}

export function layOutSome(limit: u32): bool {
  return isWide ? layout.layOutSome<u32>(limit) : layout.layOutSome<u16>(limit);
}

export function compactSome(limit: u32): bool {
  return isWide ? cells.compactSome<u32>(limit) : cells.compactSome<u16>(limit);
}

export function totalPairCount(): f64 {
  return isWide ? cells.totalPairCount<u32>() : cells.totalPairCount<u16>();
}

export function widen(): void {
  if (isWide) return;
  cells.widenCells();
  neighbours.setGap(cells.gap<u32>());
  isWide = true;
}

/** Drops all lists, and returns how many positions fit in what the cells leave of this memory. */
export function clearLists(bytes: u32): u32 {
  mergeLog.dropLog();
  const cellBytes = cells.cellCount * (isWide ? 4 : 2);
  resetLists(layout.wordsStart, layout.wordsEnd, cells.cells + cellBytes);
  listRoom = positionsIn(max(bytes - min(bytes, cellBytes), bytes >> 2));
  return listRoom;
}

export function recountSome(start: u32, end: u32): void {
  if (isWide) recount.recountSome<u32>(start, end);
  else recount.recountSome<u16>(start, end);
}

export function listSome(start: u32, end: u32): void {
  if (isWide) listing.listSome<u32>(start, end);
  else listing.listSome<u16>(start, end);
}

/** Reports the tokens that follow each of a range of tokens. Returns the rows. */
export function successors(start: u32, end: u32): u32 {
  neighbours.clearReport();
  for (let token = start; token < end; token++) {
    if (isWide) recount.noteSuccessors<u32>(token, listRoom);
    else recount.noteSuccessors<u16>(token, listRoom);
    neighbours.endSection();
  }
  return neighbours.rowCount;
}

/** Lists the last merges' new pairs, by the request's numbers from this index on. */
export function keepLists(index: u32): void {
  mergeLog.listNewPairs(request + (index << 3));
}

/** Makes the merges in the request's numbers `[start, end)`, and reports them. Returns the rows. */
export function merge(start: u32, end: u32): u32 {
  neighbours.clearReport();
  touchLists(request + (start << 3), request + (end << 3));
  for (let at = request + (start << 3); at < request + (end << 3); at += 32) {
    const number = <u32>load<f64>(at);
    const left = <u32>load<f64>(at, 8);
    const right = <u32>load<f64>(at, 16);
    const merged = <u32>load<f64>(at, 24);
    if (isWide) mergePair<u32>(number, left, right, merged);
    else mergePair<u16>(number, left, right, merged);
    neighbours.endSection();
  }
  return neighbours.rowCount;
}

/** Late merges have a block or two each, so cache misses can overlap only across merges. */
function touchLists(start: usize, end: usize): void {
  let touched: u32 = 0;
  for (let at = start; at < end; at += 32) {
    touched += load<u32>(listing.touchList(<u32>load<f64>(at)));
    touched += cells.spanOf(<u32>load<f64>(at, 8)) + cells.spanOf(<u32>load<f64>(at, 16));
  }
  keepTouches(touched);
}
