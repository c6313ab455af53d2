// Encodes blocks of words, and counts their pairs or their fragments. Its host is
// src/learn/passes/pass-counter.ts.
import { mergeLong } from "../bpe";
import { peakBytes } from "../count/table";
import { allocate } from "../heap";
import { closeLane, LANE_IDS, LANES, laneAt, openLane, runLanes } from "../lanes";
import { maxIds, NO_ID, readIds, writeId } from "../learn/spelling";
import { isKept, reserveKeptPairs } from "../pass/kept-pairs";
import { addKey, flushKeys } from "../pass/keys";
import { readVarint, skipVarint, writeVarint } from "../varint";

export { addMerge, reserveMerges } from "../bpe";
export { nextBlock, reserveDrain, startDrain as startDraining } from "../count/drain";
export { gatherSome, sortEntries } from "../count/sort";
export { clearTable as clear } from "../count/table";
export { heapTop } from "../heap";
export { reserveSymbols, setSymbol } from "../learn/spelling";
export { keepPair } from "../pass/kept-pairs";

/** The most that a byte of a block grows to, when unknown characters split its word into many. */
const ENCODED_BYTES: u32 = 6;

const laneWeights = memory.data(LANES << 3);

let hasMerges = false;
let cutsFragments = false;
let width: u32 = 0;
let capacity: u32 = 0;
let block: usize = 0;
let ids: usize = 0;
/** The block's words as token ids. The keys that are counted point into it. */
let encoded: usize = 0;
let encodedEnd: usize = 0;

/** With no kept pairs, it counts pairs. */
export function startPass(merges: bool, bytesPerId: u32, keptPairs: u32): void {
  hasMerges = merges;
  width = bytesPerId;
  cutsFragments = keptPairs > 0;
  reserveKeptPairs(keptPairs);
}

/** Returns where the host copies a block. */
export function reserveBlock(bytes: u32): usize {
  if (bytes > capacity) {
    capacity = bytes + (bytes >> 1);
    block = allocate(capacity);
    ids = allocate(capacity << 2);
    encoded = allocate(capacity * ENCODED_BYTES);
  }
  return block;
}

export function encodedAddress(): usize {
  return encoded;
}

export function peakBytesAfter(newKeys: u32): f64 {
  return peakBytes(newKeys);
}

/** Returns the length of the encoded block. */
export function addBlock(bytes: u32): u32 {
  encodedEnd = encoded;
  let lanes: u32 = 0;
  for (let at = block; at < block + bytes; at = skipVarint(at)) {
    const word = skipVarint(at);
    at = word + <u32>readVarint(at);
    const isShort = hasMerges && maxIds(at - word) <= LANE_IDS;
    const length = readIds(word, at, isShort ? laneAt(lanes) : ids);
    if (length < 2) continue;
    if (isShort) {
      openLane(laneAt(lanes), length);
      store<u64>(laneWeights + (lanes++ << 3), readVarint(at));
      if (lanes === LANES) lanes = finishLanes(lanes);
    } else {
      addWord(hasMerges ? mergeLong(ids, length) : length, readVarint(at));
    }
  }
  finishLanes(lanes);
  flushKeys();
  return encodedEnd - encoded;
}

function finishLanes(lanes: u32): u32 {
  runLanes(lanes);
  for (let lane: u32 = 0; lane < lanes; lane++) {
    addWord(closeLane(laneAt(lane), ids), load<u64>(laneWeights + (lane << 3)));
  }
  return 0;
}

/** Takes each run of two or more known tokens at `ids` as a word of its own. */
function addWord(length: u32, weight: u64): void {
  const end = ids + (length << 2);
  for (let start = ids, at = start; start < end; start = at += 4) {
    while (at < end && load<u32>(at) !== NO_ID) at += 4;
    if (at - start >= 8) addRun(start, at, weight);
  }
}

// @inline
function addRun(start: usize, end: usize, weight: u64): void {
  const step = width;
  const first = writeVarint(encodedEnd, ((end - start) >> 2) * step);
  let last = first;
  for (let at = start; at < end; at += 4, last += step) writeId(last, load<u32>(at), step);
  encodedEnd = writeVarint(last, weight);
  if (!cutsFragments) {
    for (let key = first; key < last - step; key += step) addKey(key, 2 * step, weight);
    return;
  }
  let fragment = first;
  for (let at = start + 4, cut = first + step; at < end; at += 4, cut += step) {
    if (isKept(load<u32>(at - 4), load<u32>(at))) continue;
    if (cut - fragment > step) addKey(fragment, cut - fragment, weight);
    fragment = cut;
  }
  if (last - fragment > step) addKey(fragment, last - fragment, weight);
}
