// Takes in blocks of counts (see src/counts/block.ts) and lays their words out as cells.
import { applyMerges, reserveWord } from "../bpe";
import { allocate, reserveUpTo } from "../heap";
import { closeLane, LANE_IDS, LANES, laneAt, openLane, runLanes } from "../lanes";
import { readVarint, skipVarint } from "../varint";
import {
  cells,
  gap,
  groupCount,
  groupEnd,
  groupEnds,
  groupWeight,
  reserveCells,
  setCell,
} from "./cells";
import { byCodePoint, idBytes, maxIds, NO_ID, readIds, symbols } from "./spelling";

export let wordsStart: usize = 0;
export let wordsEnd: usize = 0;

let hasMerges = false;
let ids: usize = 0;
let nextWord: usize = 0;

/** Returns where the host copies a block. Nothing else may be allocated between blocks. */
export function reserveBlock(bytes: u32): usize {
  if (!wordsStart) wordsStart = wordsEnd = allocate(0);
  wordsEnd += bytes;
  reserveUpTo(wordsEnd);
  return wordsEnd - bytes;
}

/** Weights are distinct whole numbers in rising order, so the small ones index themselves. */
// @inline
function groupOf(count: u64): u32 {
  if (count <= groupCount && groupWeight(<u32>count - 1) === <f64>count) return <u32>count - 1;
  let low: u32 = 0;
  for (let high = groupCount - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (groupWeight(middle) < <f64>count) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where each group's next word goes, while words are laid out. */
let cursors: usize = 0;

let longest: u32 = 0;

/** Short words wait in lanes to be merged together, each with the address of its group's cursor. */
let lanes: u32 = 0;
const LANE_CURSORS = memory.data(LANES << 2, 4);

/** Gives each group a cell for each byte or id of its words and one after each word. */
export function measureSome(limit: u32): bool {
  let at = max(nextWord, wordsStart);
  for (const stop = min(at + limit, wordsEnd); at < stop; at = skipVarint(at)) {
    const length = <u32>readVarint(at);
    at = skipVarint(at) + length;
    const size = groupEnds + (groupOf(readVarint(at)) << 2);
    store<u32>(size, load<u32>(size) + maxIds(length) + 1);
    longest = max(longest, length);
  }
  nextWord = at;
  return at < wordsEnd;
}

/** Places the measured groups, and returns the number of cells. */
export function startLayout(cellBytes: u32, merges: bool): u32 {
  hasMerges = merges;
  cursors = allocate(groupCount << 2);
  let total: u32 = 1;
  for (let group: u32 = 0; group < groupCount; group++) {
    store<u32>(cursors + (group << 2), total);
    total += groupEnd(group);
    store<u32>(groupEnds + (group << 2), total);
  }
  ids = allocate(longest << 2);
  if (hasMerges) reserveWord(longest);
  reserveCells(total, cellBytes);
  nextWord = wordsStart;
  return total;
}

/** Lays out about `limit` bytes of words. Returns whether any are left. */
export function layOutSome<T>(limit: u32): bool {
  let at = nextWord;
  for (const stop = min(at + limit, wordsEnd); at < stop; at = skipVarint(at)) {
    const word = skipVarint(at);
    at = word + <u32>readVarint(at);
    const cursor = cursors + (groupOf(readVarint(at)) << 2);
    if (hasMerges && maxIds(at - word) <= LANE_IDS) {
      openLane(laneAt(lanes), readIds(word, at, laneAt(lanes)));
      store<usize>(lanes++ << 2, cursor, LANE_CURSORS);
      if (lanes === LANES) placeLanes<T>();
    } else if (byCodePoint || hasMerges || idBytes) {
      // `applyMerges` may need a lane.
      if (lanes > 0) placeLanes<T>();
      const length = readIds(word, at, ids);
      placeIds<T>(cursor, hasMerges ? applyMerges(ids, length) : length);
    } else {
      const position = load<u32>(cursor);
      const table = symbols;
      let cell = cells + position * sizeof<T>();
      for (let byte = word; byte < at; byte++, cell += sizeof<T>()) {
        store<T>(cell, load<u32>(table + ((<u32>load<u8>(byte)) << 2)) + NO_ID);
      }
      store<u32>(cursor, position + (at - word) + 1);
    }
  }
  placeLanes<T>();
  nextWord = at;
  return at < wordsEnd;
}

function placeLanes<T>(): void {
  runLanes(lanes);
  for (let i: u32 = 0; i < lanes; i++) {
    placeIds<T>(load<usize>(i << 2, LANE_CURSORS), closeLane(laneAt(i), ids));
  }
  lanes = 0;
}

/** Makes the first `count` of `ids` the next word of a group. */
function placeIds<T>(cursor: usize, count: u32): void {
  const position = load<u32>(cursor);
  for (let i: u32 = 0; i < count; i++) {
    setCell<T>(position + i, load<u32>(ids + (i << 2)) & gap<T>());
  }
  store<u32>(cursor, position + count + 1);
}
