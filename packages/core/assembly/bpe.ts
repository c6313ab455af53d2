// Applies merges to one word: the pair of lowest rank first, and of those the leftmost.
//
// The merges are an open-addressed table of 16-byte slots: the pair (u64, left id in the high
// half), the rank plus one (u32, 0 in an empty slot), and the resulting id (u32).

import { allocate } from "./heap";
import { buildTree, leaves, leftmostLowest, NO_RANK, reserveTree, setLeaf } from "./rank-tree";

const SLOT_RANK: usize = 8;
const SLOT_RESULT: usize = 12;

let slots: usize = 0;
let slotShift: u64 = 0;
let slotMask: usize = 0;
let mergeCount: u32 = 0;

/** Starts an empty list with room for `count` merges. */
export function reserveMerges(count: u32): void {
  const bits = 32 - clz<u32>(count * 2 + 1);
  slots = allocate(16 << bits);
  slotShift = 64 - bits;
  slotMask = (16 << bits) - 1;
  mergeCount = 0;
}

/** Appends a merge. A pair that is given twice keeps its later rank, as in Hugging Face. */
export function addMerge(left: u32, right: u32, result: u32): void {
  setMerge(left, right, result, mergeCount++);
}

/** For merges that are not found in rank order. */
export function setMerge(left: u32, right: u32, result: u32, rank: u32): void {
  const slot = slotOf(left, right);
  store<u64>(slot, ((<u64>left) << 32) | right);
  store<u32>(slot, rank + 1, SLOT_RANK);
  store<u32>(slot, result, SLOT_RESULT);
}

/** The pair's slot, or the empty one where it would go. */
function slotOf(left: u32, right: u32): usize {
  const pair = ((<u64>left) << 32) | right;
  let offset = (<usize>((pair * 0x9e3779b97f4a7c15) >> slotShift)) << 4;
  while (load<u64>(slots + offset) !== pair && load<u32>(slots + offset, SLOT_RANK) !== 0) {
    offset = (offset + 16) & slotMask;
  }
  return slots + offset;
}

/** Looks a pair up, notes its result at `position`, and returns its rank or NO_RANK. */
function rankPair(left: u32, right: u32, results: usize, position: u32): u32 {
  const slot = inline.always(slotOf(left, right));
  store<u32>(results + (position << 2), load<u32>(slot, SLOT_RESULT));
  return load<u32>(slot, SLOT_RANK) - 1;
}

/** Merges the `length` u32 ids at `ids` in place and returns how many are left. */
export function applyMerges(ids: usize, length: u32): u32 {
  if (length < 2) return length;
  return length <= SHORT_WORD ? mergeShort(ids, length) : mergeLong(ids, length);
}

// A short word keeps its live positions in a bitmask, and a key of rank and position for each
// pair, so that the smallest key is the next merge.

const SHORT_WORD: u32 = 32;
const POSITION_BITS: u32 = 5;
const FIRST_EMPTY_KEY: u32 = NO_RANK << POSITION_BITS;
const SHORT_KEYS = memory.data(SHORT_WORD * 4 + 16, 16);
const SHORT_RESULTS = memory.data(SHORT_WORD * 4, 16);

function setKey(position: u32, left: u32, right: u32): void {
  const rank = inline.always(rankPair(left, right, SHORT_RESULTS, position));
  store<u32>(position << 2, (rank << POSITION_BITS) | position, SHORT_KEYS);
}

function mergeShort(ids: usize, length: u32): u32 {
  const pairs = length - 1;
  for (let i: u32 = 0; i < pairs; i++) {
    inline.always(setKey(i, load<u32>(ids + (i << 2)), load<u32>(ids + (i << 2), 4)));
  }
  store<u32>(pairs << 2, NO_RANK, SHORT_KEYS);
  let live: u32 = u32.MAX_VALUE >> (32 - length);
  while (true) {
    let key = NO_RANK;
    for (let i: u32 = 0; i < pairs; i++) key = min(key, load<u32>(i << 2, SHORT_KEYS));
    if (key >= FIRST_EMPTY_KEY) break;

    const position = key & (SHORT_WORD - 1);
    const id = load<u32>(position << 2, SHORT_RESULTS);
    store<u32>(ids + (position << 2), id);
    let after = live & ((<u32>-2) << position);
    const absorbed = ctz(after);
    store<u32>(absorbed << 2, NO_RANK, SHORT_KEYS);
    live ^= 1 << absorbed;
    after &= after - 1;
    if (after) inline.always(setKey(position, id, load<u32>(ids + (ctz(after) << 2))));
    else store<u32>(position << 2, NO_RANK, SHORT_KEYS);
    const before = live & ((1 << position) - 1);
    if (before) {
      const previous = 31 - clz(before);
      inline.always(setKey(previous, load<u32>(ids + (previous << 2)), id));
    }
  }
  let kept: u32 = 0;
  for (; live; live &= live - 1) store<u32>(ids + (kept++ << 2), load<u32>(ids + (ctz(live) << 2)));
  return kept;
}

// A long word keeps its ranks in a tree, and each token's span in its first and last position.

let longCapacity: u32 = 0;
let spans: usize = 0;
let longResults: usize = 0;

/** Allocates now all that words of up to `length` ids need, about 12 bytes an id. */
export function reserveWord(length: u32): void {
  if (length <= longCapacity || length <= SHORT_WORD) return;
  longCapacity = max(length, longCapacity * 2);
  spans = allocate(longCapacity << 2);
  longResults = allocate(longCapacity << 2);
  reserveTree(longCapacity);
}

function mergeLong(ids: usize, length: u32): u32 {
  reserveWord(length);
  for (let i: u32 = 0; i < length; i++) {
    const at = ids + (i << 2);
    const rank =
      i + 1 < length ? rankPair(load<u32>(at), load<u32>(at, 4), longResults, i) : NO_RANK;
    store<u32>(leaves + (i << 2), rank);
    store<u32>(spans + (i << 2), 1);
  }
  buildTree(length);
  for (let found = leftmostLowest(); found >= 0; found = leftmostLowest()) {
    const position = <u32>found;
    const id = load<u32>(longResults + (position << 2));
    const absorbed = position + load<u32>(spans + (position << 2));
    const next = absorbed + load<u32>(spans + (absorbed << 2));
    store<u32>(ids + (position << 2), id);
    store<u32>(spans + (position << 2), next - position);
    store<u32>(spans + ((next - 1) << 2), next - position);
    if (position > 0) {
      const previous = position - load<u32>(spans + ((position - 1) << 2));
      setLeaf(previous, rankPair(load<u32>(ids + (previous << 2)), id, longResults, previous));
    }
    setLeaf(absorbed, NO_RANK);
    if (next === length) setLeaf(position, NO_RANK);
    else setLeaf(position, rankPair(id, load<u32>(ids + (next << 2)), longResults, position));
  }
  let kept: u32 = 0;
  for (let i: u32 = 0; i < length; i += load<u32>(spans + (i << 2))) {
    store<u32>(ids + (kept++ << 2), load<u32>(ids + (i << 2)));
  }
  return kept;
}
