// A word as 16 bytes. Up to 15 bytes, the key is the word itself, zeros, and its length in the last
// byte. A longer word's key is its hash (u64), its length (u32) and LONG_MARK (u32), so equal keys
// only suggest equal words. No key is all zeros.

export const MAX_SHORT_BYTES: u32 = 15;

const LONG_MARK: u64 = 0xff00000000000000;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;
/** 16 bytes of ones, then 16 of zeros. */
const MASKS = memory.data<i64>([-1, -1, 0, 0], 16);

/** The first `length` bytes at `address`, then zeros. */
function loadMasked(address: usize, length: u32): v128 {
  return v128.and(v128.load(address), v128.load(MASKS + 16 - length));
}

function mix(hash: u64, bytes: v128): u64 {
  const low = (hash ^ i64x2.extract_lane(bytes, 0)) * MULTIPLIER;
  return (rotl<u64>(low, 32) ^ i64x2.extract_lane(bytes, 1)) * MULTIPLIER;
}

function longKey(word: usize, length: u32): v128 {
  let hash: u64 = 0;
  for (let i: u32 = 0; i + 16 < length; i += 16) hash = mix(hash, v128.load(word + i));
  return i64x2(mix(hash, v128.load(word + length - 16)), LONG_MARK | length);
}

export function keyOf(word: usize, length: u32): v128 {
  if (length > MAX_SHORT_BYTES) return longKey(word, length);
  return i8x16.replace_lane(inline.always(loadMasked(word, length)), 15, <i8>length);
}

export function hashOf(key: v128): u64 {
  return inline.always(mix(0, key));
}

export function hasKey(slot: usize, key: v128): bool {
  return !v128.any_true(v128.xor(v128.load(slot), key));
}

export function sameBytes(a: usize, b: usize, length: u32): bool {
  for (; length > 16; length -= 16, a += 16, b += 16) if (!hasKey(a, v128.load(b))) return false;
  return !v128.any_true(v128.xor(loadMasked(a, length), loadMasked(b, length)));
}
