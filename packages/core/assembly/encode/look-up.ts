// Finds the cache's value for each of a group of words. Every stage takes the whole list that the
// last one left over, so that its cache misses overlap: the front, the buckets, then the merges.

import { applyMerges, mergeLong } from "../bpe";
import { closeLane, LANE_IDS, LANES, laneAt, openLane, runLanes } from "../lanes";
import { dropsSpaces, isDropped, textAddress } from "../scan/scanner";
import { keepTouches } from "../touch";
import {
  bucketOf,
  copyVectors,
  frontSlotOf,
  getCached,
  isInline,
  MAX_CACHED_BYTES,
  makeRoom,
  putCached,
  reserveCache,
  VALUE,
} from "./cache";
import { hashOf, hasKey, keyOf } from "./keys";
import { toSymbols } from "./symbols";
import { findWholeWord } from "./whole-words";

export const GROUP: u32 = 256;
/** The value of each word of the group; all zeros for one that is too long to cache. */
export const VALUES = memory.data(GROUP * 16, 16);

const KEYS = memory.data(GROUP * 16, 16);
const HASHES = memory.data(GROUP * 8, 8);
/** The indexes of the words that have no value yet. */
const PENDING = memory.data(GROUP * 4, 4);
const WORD_OF_LANE = memory.data(LANES * 4, 4);
const SCRATCH = memory.data(MAX_CACHED_BYTES * 4 + 16, 16);

export function initCache(bucketBits: u32): void {
  reserveCache(bucketBits, GROUP);
}

export function lookUp(bounds: usize, count: u32): void {
  makeRoom();
  computeValues(bounds, tryBuckets(tryFront(bounds, count)));
}

function tryFront(bounds: usize, count: u32): u32 {
  const text = textAddress();
  let pending: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const start = load<u32>(bounds + (i << 2));
    const key = inline.always(keyOf(text + start, load<u32>(bounds + (i << 2), 4) - start));
    v128.store(i << 4, key, KEYS);
    store<u64>(i << 3, inline.always(hashOf(key)), HASHES);
  }
  for (let i: u32 = 0; i < count; i++) {
    const slot = inline.always(frontSlotOf(load<u64>(i << 3, HASHES)));
    v128.store(i << 4, v128.load(slot, VALUE), VALUES);
    store<u32>(pending << 2, i, PENDING);
    pending += u32(!inline.always(hasKey(slot, v128.load(i << 4, KEYS))));
  }
  return pending;
}

function tryBuckets(count: u32): u32 {
  let touched: u32 = 0;
  for (let n: u32 = 0; n < count; n++) {
    const i = load<u32>(n << 2, PENDING);
    touched |= load<u32>(inline.always(bucketOf(load<u64>(i << 3, HASHES))));
  }
  // What the values point to in the arena is fetched next; an inline value fetches address 0.
  for (let n: u32 = 0; n < count; n++) {
    const i = load<u32>(n << 2, PENDING);
    const value = inline.always(bucketOf(load<u64>(i << 3, HASHES))) + VALUE;
    touched |= load<u32>(load<u32>(value, 4) & (u32(isInline(value)) - 1));
  }
  keepTouches(touched);
  let pending: u32 = 0;
  for (let n: u32 = 0; n < count; n++) {
    const i = load<u32>(n << 2, PENDING);
    const key = v128.load(i << 4, KEYS);
    if (inline.always(getCached(key, load<u64>(i << 3, HASHES), VALUES + (i << 4)))) continue;
    store<u32>(pending++ << 2, i, PENDING);
  }
  return pending;
}

function computeValues(bounds: usize, count: u32): void {
  let lanes: u32 = 0;
  for (let n: u32 = 0; n < count; n++) {
    const i = load<u32>(n << 2, PENDING);
    const word = wordAt(bounds, i);
    const length = lengthAt(bounds, i);
    if (length > MAX_CACHED_BYTES) {
      v128.store(i << 4, i32x4.splat(0), VALUES);
      continue;
    }
    const unmerged = encodeWithoutMerges(word, length, SCRATCH);
    const symbols: u32 = unmerged >= 0 ? 0 : toSymbols(word, length, SCRATCH);
    if (unmerged >= 0) storeIds(bounds, i, unmerged);
    else if (symbols === 0) storeIds(bounds, i, 0);
    else if (symbols > LANE_IDS) storeIds(bounds, i, mergeLong(SCRATCH, symbols));
    else {
      copyVectors(laneAt(lanes), SCRATCH, symbols << 2);
      openLane(laneAt(lanes), symbols);
      store<u32>(lanes++ << 2, i, WORD_OF_LANE);
      if (lanes === LANES) lanes = finishLanes(bounds, lanes);
    }
  }
  finishLanes(bounds, lanes);
}

/** Returns the number of lanes still open, which is 0. */
function finishLanes(bounds: usize, count: u32): u32 {
  runLanes(count);
  for (let lane: u32 = 0; lane < count; lane++) {
    storeIds(bounds, load<u32>(lane << 2, WORD_OF_LANE), closeLane(laneAt(lane), SCRATCH));
  }
  return 0;
}

/** Gives word `i` the `count` ids in SCRATCH. */
function storeIds(bounds: usize, i: u32, count: u32): void {
  const key = v128.load(i << 4, KEYS);
  v128.store(
    i << 4,
    putCached(key, wordAt(bounds, i), lengthAt(bounds, i), SCRATCH, count),
    VALUES,
  );
}

function wordAt(bounds: usize, i: u32): usize {
  return textAddress() + load<u32>(bounds + (i << 2));
}

function lengthAt(bounds: usize, i: u32): u32 {
  return load<u32>(bounds + (i << 2), 4) - load<u32>(bounds + (i << 2));
}

/** The number of ids of a word that is dropped or is a token as a whole, or -1. */
export function encodeWithoutMerges(word: usize, length: u32, ids: usize): i32 {
  if (dropsSpaces && isDropped(word)) return 0;
  const whole = findWholeWord(word, length);
  store<i32>(ids, whole);
  return whole >= 0 ? 1 : -1;
}

/** Encodes a word without the cache, and returns the number of its ids. */
export function encodeUncached(word: usize, length: u32, ids: usize): u32 {
  const unmerged = encodeWithoutMerges(word, length, ids);
  if (unmerged >= 0) return unmerged;
  const symbols = toSymbols(word, length, ids);
  return symbols === 0 ? 0 : applyMerges(ids, symbols);
}
