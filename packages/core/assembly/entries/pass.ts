// Encodes blocks of words, and counts their pairs or their fragments. Its host is
// src/learn/passes/pass-counter.ts.
import { startDrain } from "../count/drain";
import { peakBytes } from "../count/table";
import { allocate } from "../heap";
import { idBytes, NO_ID, readIds, readShortIds, writeId, writeShortIds } from "../learn/spelling";
import { addKey, flushKeys } from "../pass/keys";
import { mergeRuns } from "../pass/merge-runs";
import { addToFilter, findRuns, newFilter } from "../pass/pair-filter";
import { addPair, FRONT_PAIRS, flushFront } from "../pass/pair-front";
import { readVarint, skipVarint, writeVarint } from "../varint";

export { addMerge, reserveMerges } from "../bpe";
export { nextBlock, reserveDrain } from "../count/drain";
export { gatherSome, sortEntries } from "../count/sort";
export { clearTable as clear } from "../count/table";
export { heapTop } from "../heap";
export { reserveSymbols, setSymbol } from "../learn/spelling";

/** The most that a byte of a block grows to, when unknown characters split its word into many. */
const ENCODED_BYTES: u32 = 6;
/** How far vectors are written past the last id. */
const OVERRUN_BYTES: u32 = 32;
/** Follows each word's ids. */
const WORD_END: u32 = 0xfffffffe;

/** The neighbours that some merge joins, and the pairs not to cut at. 0 if there are none. */
let joins: usize = 0;
let kept: usize = 0;
let width: u32 = 0;
let capacity: u32 = 0;
let block: usize = 0;
/** The ids of all the block's words, the count of each (u64), and the bounds of runs of ids. */
let ids: usize = 0;
let weights: usize = 0;
let bounds: usize = 0;
/** The block's words as token ids. The fragments that are counted point into it. */
let encoded: usize = 0;
let encodedEnd: usize = 0;

/** With no kept pairs, it counts pairs. */
export function startPass(merges: u32, bytesPerId: u32, keptPairs: u32): void {
  width = bytesPerId;
  if (merges > 0) joins = newFilter(merges);
  if (keptPairs > 0) kept = newFilter(keptPairs);
}

export function joinPair(left: u32, right: u32): void {
  addToFilter(joins, left, right);
}

/** A pair that is kept by chance is kept everywhere, so its count is still the true one. */
export function keepPair(left: u32, right: u32): void {
  addToFilter(kept, left, right);
}

/** Returns where the host copies a block. */
export function reserveBlock(bytes: u32): usize {
  if (bytes > capacity) {
    capacity = bytes + (bytes >> 1);
    block = allocate(capacity);
    ids = allocate((capacity << 2) + OVERRUN_BYTES);
    weights = allocate(capacity << 2);
    bounds = allocate(capacity << 2);
    encoded = allocate(capacity * ENCODED_BYTES + OVERRUN_BYTES);
  }
  return block;
}

export function encodedAddress(): usize {
  return encoded;
}

export function peakBytesAfter(newKeys: u32): f64 {
  return peakBytes(newKeys + FRONT_PAIRS);
}

export function startDraining(): void {
  flushFront(width);
  startDrain();
}

/** Returns the length of the encoded block. */
export function addBlock(bytes: u32): u32 {
  let end = readWords(bytes);
  if (joins) end = mergeRuns(joins, ids, end, bounds);
  encodedEnd = encoded;
  let weight = weights;
  // Each run of two or more known tokens is a word of its own.
  for (let start = ids, at = start; start < end; start = at += 4) {
    while (i32x4.bitmask(v128.load(at)) === 0) at += 16;
    at += ctz(i32x4.bitmask(v128.load(at))) << 2;
    if (at - start >= 8) addWord(start, at, load<u64>(weight));
    if (load<u32>(at) !== NO_ID) weight += 8;
  }
  flushKeys();
  return encodedEnd - encoded;
}

/** Returns the end of their ids. */
function readWords(bytes: u32): usize {
  const isShort = idBytes === 2;
  let end = ids;
  for (let at = block, weight = weights; at < block + bytes; at = skipVarint(at), weight += 8) {
    const word = skipVarint(at);
    at = word + <u32>readVarint(at);
    if (isShort) readShortIds(word, at, end);
    end += isShort ? (at - word) << 1 : readIds(word, at, end) << 2;
    store<u32>(end, WORD_END);
    end += 4;
    store<u64>(weight, readVarint(at));
  }
  return end;
}

// @inline
function addWord(start: usize, end: usize, weight: u64): void {
  const step = width;
  const first = writeVarint(encodedEnd, ((end - start) >> 2) * step);
  if (step === 2) writeShortIds(start, end, first);
  else for (let at = start, to = first; at < end; at += 4, to += 3) writeId(to, load<u32>(at), 3);
  encodedEnd = writeVarint(first + ((end - start) >> 2) * step, weight);
  if (!kept) {
    for (let at = start; at < end - 4; at += 4)
      addPair(load<u32>(at), load<u32>(at, 4), weight, step);
    return;
  }
  const boundsEnd = findRuns(kept, start, end + 4, bounds);
  for (let run = bounds; run < boundsEnd; run += 8) {
    const from = load<usize>(run);
    const length = ((load<usize>(run, 4) - from) >> 2) + 1;
    addKey(first + ((from - start) >> 2) * step, length * step, weight);
  }
}
