// Remembers the ids of words, in a fixed amount of memory.
//
// A bucket is one cache line of two 32-byte slots, each a key and a value. A new word takes the
// second slot and moves to the first when it is seen again, so rare words never evict common ones.
//
// Key of a word of up to 15 bytes: its bytes, zeros, and its length in the last byte.
// Key of a longer word: its hash (u64), its length (u32), and LONG_MARK (u32). The bytes themselves
// are in the arena. An empty slot is all zeros.
//
// Value of a short word of up to 4 ids: the ids, with their number in the top byte of the first.
// Any other value: 0, the address of the ids in the arena, their number, and the word's address.

import { allocate } from "../heap";

export const MAX_SHORT_BYTES: u32 = 15;
export const MAX_CACHED_BYTES: u32 = 1024;
export const SLOT_BYTES: usize = 32;
export const VALUE: usize = 16;
export const ID_BITS: u32 = 24;

const LONG_MARK: u64 = 0xff00000000000000;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

let buckets: usize = 0;
let bucketShift: u64 = 0;
let arena: usize = 0;
let arenaTop: usize = 0;
let arenaEnd: usize = 0;

export function initCache(bucketBits: u32): void {
  const arenaBytes = max<usize>(32 << bucketBits, 8 * MAX_CACHED_BYTES);
  buckets = allocate(64 << bucketBits);
  bucketShift = 64 - bucketBits;
  arena = arenaTop = allocate(arenaBytes + 16);
  arenaEnd = arena + arenaBytes;
}

/** The first `length` bytes at `address`, then zeros. */
function loadMasked(address: usize, length: u32): v128 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.and(v128.load(address), i8x16.lt_s(lanes, i8x16.splat(<i8>length)));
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

export function bucketOf(key: v128): usize {
  return buckets + ((<usize>(inline.always(hashOf(key)) >> bucketShift)) << 6);
}

export function hasKey(slot: usize, key: v128): bool {
  return !v128.any_true(v128.xor(v128.load(slot), key));
}

export function sameBytes(a: usize, b: usize, length: u32): bool {
  for (; length > 16; length -= 16, a += 16, b += 16) if (!hasKey(a, v128.load(b))) return false;
  return !v128.any_true(v128.xor(loadMasked(a, length), loadMasked(b, length)));
}

/** Copies in whole vectors, so up to 15 bytes too many. */
export function copyOver(to: usize, from: usize, bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(to + i, v128.load(from + i));
}

/** Writes the ids that are in a slot at `output` and returns their end. */
export function emitInline(value: v128, output: usize): usize {
  v128.store(output, v128.and(value, i32x4.splat((1 << ID_BITS) - 1)));
  return output + ((<u32>i32x4.extract_lane(value, 0) >> ID_BITS) << 2);
}

/** Writes the word's ids at `output` and returns their end, or 0 if it is not cached. */
export function recall(bucket: usize, key: v128, word: usize, length: u32, output: usize): usize {
  if (!hasKey(bucket, key)) {
    if (!hasKey(bucket + SLOT_BYTES, key)) return 0;
    const promoted = v128.load(bucket, SLOT_BYTES + VALUE);
    v128.store(bucket, v128.load(bucket), SLOT_BYTES);
    v128.store(bucket, v128.load(bucket, VALUE), SLOT_BYTES + VALUE);
    v128.store(bucket, key);
    v128.store(bucket, promoted, VALUE);
  }
  if (load<u32>(bucket, VALUE) !== 0) return emitInline(v128.load(bucket, VALUE), output);
  if (length > MAX_SHORT_BYTES && !sameBytes(word, load<u32>(bucket, VALUE + 12), length)) {
    v128.store(bucket, i32x4.splat(0));
    return 0;
  }
  const idBytes = load<u32>(bucket, VALUE + 8) << 2;
  copyOver(output, load<u32>(bucket, VALUE + 4), idBytes);
  return output + idBytes;
}

export function remember(
  bucket: usize,
  key: v128,
  word: usize,
  length: u32,
  ids: usize,
  count: u32,
): void {
  let value: v128;
  if (length <= MAX_SHORT_BYTES && count <= 4) {
    value = i32x4.replace_lane(v128.load(ids), 0, load<u32>(ids) | (count << ID_BITS));
  } else {
    if (length > MAX_CACHED_BYTES) return;
    const wordBytes = length > MAX_SHORT_BYTES ? length : 0;
    if (arenaTop + wordBytes + (count << 2) > arenaEnd) emptyArena();
    value = i32x4(0, <i32>(arenaTop + wordBytes), count, <i32>arenaTop);
    copyOver(arenaTop, word, wordBytes);
    copyOver(arenaTop + wordBytes, ids, count << 2);
    arenaTop += wordBytes + (count << 2);
  }
  const slot = v128.any_true(v128.load(bucket)) ? bucket + SLOT_BYTES : bucket;
  v128.store(slot, key);
  v128.store(slot, value, VALUE);
}

/** Forgets the words that use the arena, and keeps the others. */
function emptyArena(): void {
  const end = buckets + (64 << (<u32>(64 - bucketShift)));
  for (let slot = buckets; slot < end; slot += SLOT_BYTES) {
    if (load<u32>(slot, VALUE) === 0) v128.store(slot, i32x4.splat(0));
  }
  arenaTop = arena;
}
