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
  const words = filter + WORDS;
  const shift = load<u64>(filter);
  let wasHeld: u64 = 0;
  for (let first = ids; first < end - 4; first += 256) {
    // No store waits for the filter's answers, so their cache misses overlap.
    const count = min<usize>(64, (end - 4 - first) >> 2);
    let held: u64 = 0;
    for (let at = first + (count << 2); at > first; at -= 4) {
      const left = load<u32>(at - 4);
      const right = load<u32>(at);
      const hash = hashOf(left, right);
      const missing = bitsOf(hash) & ~load<u64>(words + ((<usize>(hash >> shift)) << 3));
      held = (held << 1) | u64((missing | ((left | right) >> 31)) === 0);
    }
    for (let changes = held ^ ((held << 1) | wasHeld); changes; changes &= changes - 1) {
      store<usize>(bounds, first + ((<usize>ctz(changes)) << 2));
      bounds += 4;
    }
    wasHeld = held >> 63;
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
