// The pairs at which words are not cut, as a Bloom filter with three bits of one u64 for each pair.
// A false positive is harmless: that pair is then kept everywhere, so its count is still the true one.
import { allocateTouched } from "../heap";

let filter: usize = 0;
let shift: u64 = 0;

export function reserveKeptPairs(pairs: u32): void {
  const bits = 33 - clz(pairs | 1024);
  filter = allocateTouched(8 << bits);
  shift = 64 - bits;
}

export function keepPair(left: u32, right: u32): void {
  const hash = hashOf(left, right);
  store<u64>(wordOf(hash), load<u64>(wordOf(hash)) | bitsOf(hash));
}

// @inline
export function isKept(left: u32, right: u32): bool {
  const hash = hashOf(left, right);
  return (bitsOf(hash) & ~load<u64>(wordOf(hash))) === 0;
}

// @inline
function hashOf(left: u32, right: u32): u64 {
  return (((<u64>left) << 22) | right) * 0x9e3779b97f4a7c15;
}

// @inline
function wordOf(hash: u64): usize {
  return filter + ((<usize>(hash >> shift)) << 3);
}

// @inline
function bitsOf(hash: u64): u64 {
  return ((<u64>1) << (hash >> 34)) | ((<u64>1) << (hash >> 28)) | ((<u64>1) << (hash >> 22));
}
