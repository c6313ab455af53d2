// A share of the words being learned from. Its host is src/learn/segment.ts. Functions named
// `…Some` do a slice of a long pass, so that the host's event loop can run in between.
import * as cells from "../learn/cells";
import * as census from "../learn/census";
import * as layout from "../learn/layout";
import * as listing from "../learn/listing";
import { positionsIn, resetLists } from "../learn/lists";
import { mergePair } from "../learn/merge";
import * as neighbours from "../learn/neighbours";

export { addMerge, reserveMerges } from "../bpe";
export { indexPages, resetSpans, startCompacting } from "../learn/cells";
export { startCensus } from "../learn/census";
export { reserveBlock, reserveSymbols, setSymbol } from "../learn/layout";
export { choosePair, startListing } from "../learn/listing";
export { usedPositions } from "../learn/lists";
export { forgetNeighbours } from "../learn/neighbours";

let isWide = false;
let listRoom: u32 = 0;

/** Returns where the host copies the groups' weights. */
export function reserveTables(groups: u32, vocabSize: u32, lists: u32): usize {
  cells.reserveGroups(groups, vocabSize);
  neighbours.reserveNeighbours(vocabSize);
  census.reserveCensus(vocabSize);
  listing.reserveListing(lists);
  return cells.groupWeights;
}

export function reportAddress(): usize {
  return neighbours.reportAddress;
}

export function cellCount(): u32 {
  return cells.cellCount;
}

export function startLayout(wide: bool): u32 {
  isWide = wide;
  return layout.startLayout(isWide ? 4 : 2);
}

export function layOutSome(limit: u32): bool {
  return isWide ? layout.layOutSome<u32>(limit) : layout.layOutSome<u16>(limit);
}

export function compactSome(limit: u32): bool {
  return isWide ? cells.compactSome<u32>(limit) : cells.compactSome<u16>(limit);
}

export function widen(): void {
  if (!isWide) cells.widenCells();
  isWide = true;
}

/** Drops all lists, and returns how many positions fit in what the cells leave of this memory. */
export function clearLists(bytes: u32): u32 {
  const cellBytes = cells.cellCount * (isWide ? 4 : 2);
  resetLists(layout.wordsStart, layout.wordsEnd, cells.cells + cellBytes);
  listRoom = positionsIn(max(bytes - min(bytes, cellBytes), bytes >> 2));
  return listRoom;
}

export function surveySome(start: u32, end: u32): void {
  if (isWide) census.surveySome<u32>(start, end);
  else census.surveySome<u16>(start, end);
}

export function listSome(start: u32, end: u32): void {
  if (isWide) listing.listSome<u32>(start, end);
  else listing.listSome<u16>(start, end);
}

/** Reports the tokens that follow one, and returns how many. */
export function followers(token: u32): u32 {
  if (isWide) census.noteFollowers<u32>(token, listRoom);
  else census.noteFollowers<u16>(token, listRoom);
  return neighbours.report();
}

/** Gives a number to the list of the last merge's pair with this neighbour. */
export function keepList(neighbour: u32, number: u32): void {
  listing.setList(number, neighbours.takeList(neighbour));
}

/** Merges a listed pair, reports its neighbours, and returns how many. */
export function merge(number: u32, left: u32, right: u32, merged: u32): u32 {
  if (isWide) mergePair<u32>(listing.listOf(number), left, right, merged);
  else mergePair<u16>(listing.listOf(number), left, right, merged);
  return neighbours.report();
}
