// Takes in blocks of counts (see src/counts/block.ts) and lays their words out as cells.
import { applyMerges, reserveWord } from "../bpe";
import { allocate, reserveUpTo } from "../heap";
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
    let position = load<u32>(cursor);
    if (byCodePoint || hasMerges || idBytes) {
      for (let i: u32 = 0, tokens = encode(word, at); i < tokens; i++) {
        setCell<T>(position++, load<u32>(ids + (i << 2)) & gap<T>());
      }
    } else {
      const table = symbols;
      let cell = cells + position * sizeof<T>();
      for (let byte = word; byte < at; byte++, cell += sizeof<T>()) {
        store<T>(cell, load<u32>(table + ((<u32>load<u8>(byte)) << 2)) + NO_ID);
      }
      position += at - word;
    }
    store<u32>(cursor, position + 1);
  }
  nextWord = at;
  return at < wordsEnd;
}

/** Puts a word's tokens at `ids` and returns their number. */
function encode(word: usize, end: usize): u32 {
  const length = readIds(word, end, ids);
  return hasMerges ? applyMerges(ids, length) : length;
}
