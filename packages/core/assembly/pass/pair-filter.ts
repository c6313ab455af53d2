// A set of pairs, as a Bloom filter with three bits of one u64 for each pair. It starts with the
// shift (u64) that turns a hash into the index of that u64.
import { allocateTouched } from "../heap";

const WORDS: usize = 8;

export function newFilter(pairs: u32): usize {
  const bits = 33 - clz(pairs | 1024);
  const filter = allocateTouched(WORDS + (8 << bits));
  store<u64>(filter, 64 - bits);
  return filter;
}

export function addToFilter(filter: usize, left: u32, right: u32): void {
  const hash = hashOf(left, right);
  store<u64>(wordOf(filter, hash), load<u64>(wordOf(filter, hash)) | bitsOf(hash));
}

/**
 * Finds each run of ids in which the filter holds every pair, and writes the addresses of its first
 * and last id at `bounds`. An id with its top bit set is in no pair, and the last must be such a one.
 * Returns the end of the bounds.
 */
export function findRuns(filter: usize, ids: usize, end: usize, bounds: usize): usize {
  let wasHeld: u32 = 0;
  for (let at = ids; at < end - 4; at += 4) {
    const left = load<u32>(at);
    const right = load<u32>(at, 4);
    const hash = hashOf(left, right);
    const isHeld =
      u32((bitsOf(hash) & ~load<u64>(wordOf(filter, hash))) === 0) & (~(left | right) >> 31);
    // A run starts or ends wherever the answer changes, which is too random for a branch.
    store<usize>(bounds, at);
    bounds += (isHeld ^ wasHeld) << 2;
    wasHeld = isHeld;
  }
  return bounds;
}

// @inline
function hashOf(left: u32, right: u32): u64 {
  return (((<u64>left) << 22) | right) * 0x9e3779b97f4a7c15;
}

// @inline
function wordOf(filter: usize, hash: u64): usize {
  return filter + WORDS + ((<usize>(hash >> load<u64>(filter))) << 3);
}

// @inline
function bitsOf(hash: u64): u64 {
  return ((<u64>1) << (hash >> 34)) | ((<u64>1) << (hash >> 28)) | ((<u64>1) << (hash >> 22));
}
