// Caches the ids of words, in bounded memory. A slot is a key (see keys.ts) and a value.
//
// The front is one slot for each hash, small enough to stay in the processor's cache. Behind it are
// buckets, each a cache line of two slots. A new word takes the second slot and moves to the first
// when it is seen again, so rare words never evict common ones.
//
// Value of a short word of up to 4 ids: the ids, with INLINE and their number above the first.
// Any other value: 0, the address of the ids in the arena, their number, and the word's address.

import { allocate } from "../heap";
import { hashOf, hasKey, MAX_SHORT_BYTES } from "./keys";

export const MAX_CACHED_BYTES: u32 = 1024;
export const VALUE: usize = 16;

const SLOT_BYTES: usize = 32;
const ID_BITS: u32 = 24;
const INLINE: u32 = 1 << 31;
const FRONT_BITS: u32 = 12;
const FIRST_BUCKET_BITS: u32 = 11;

let front: usize = 0;
let buckets: usize = 0;
let bucketBits: u32 = 0;
let maxBucketBits: u32 = 0;
let storedWords: u32 = 0;
let arena: usize = 0;
let arenaTop: usize = 0;
let arenaLimit: usize = 0;

/** `spareWords` is how many words may be cached between two calls of `makeRoom`. */
export function reserveCache(bits: u32, spareWords: u32): void {
  maxBucketBits = bits;
  bucketBits = min(bits, FIRST_BUCKET_BITS);
  front = allocate(SLOT_BYTES << FRONT_BITS);
  buckets = allocate(64 << bucketBits);
  arena = arenaTop = allocate((64 << bits) + spareWords * MAX_CACHED_BYTES * 5 + 16);
  arenaLimit = arena + (64 << bits);
}

export function frontSlotOf(hash: u64): usize {
  return front + ((<usize>(hash >> (64 - FRONT_BITS))) << 5);
}

export function bucketOf(hash: u64): usize {
  return buckets + ((<usize>(hash >> (64 - bucketBits))) << 6);
}

export function isInline(value: usize): bool {
  return load<i32>(value) < 0;
}

export function countInline(value: usize): u32 {
  return <u32>load<u8>(value, 3) & 7;
}

export function idsInline(value: usize): v128 {
  return v128.and(v128.load(value), i32x4.splat((1 << ID_BITS) - 1));
}

/** Copies whole vectors, so it may write up to 15 bytes past the end. */
export function copyVectors(to: usize, from: usize, bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(to + i, v128.load(from + i));
}

function fill(slot: usize, key: v128, value: v128): void {
  v128.store(slot, key);
  v128.store(slot, value, VALUE);
}

/** Copies a key's value from its bucket to `value` and to the front, if it is there. */
export function getCached(key: v128, hash: u64, value: usize): bool {
  const bucket = inline.always(bucketOf(hash));
  if (!inline.always(hasKey(bucket, key))) {
    if (!inline.always(hasKey(bucket + SLOT_BYTES, key))) return false;
    const promoted = v128.load(bucket, SLOT_BYTES + VALUE);
    inline.always(fill(bucket + SLOT_BYTES, v128.load(bucket), v128.load(bucket, VALUE)));
    inline.always(fill(bucket, key, promoted));
  }
  v128.store(value, v128.load(bucket, VALUE));
  inline.always(fill(inline.always(frontSlotOf(hash)), key, v128.load(bucket, VALUE)));
  return true;
}

/** Stores a word's ids and returns its value. */
export function putCached(key: v128, word: usize, length: u32, ids: usize, count: u32): v128 {
  let value: v128;
  if (count === 0 || (length <= MAX_SHORT_BYTES && count <= 4)) {
    const first = (load<u32>(ids) & ((1 << ID_BITS) - 1)) | (count << ID_BITS) | INLINE;
    value = i32x4.replace_lane(v128.load(ids), 0, first);
    // A long word's value must never be inline in the cache, where its bytes go unchecked.
    if (length > MAX_SHORT_BYTES) return value;
  } else {
    const wordBytes = length > MAX_SHORT_BYTES ? length : 0;
    value = i32x4(0, <i32>(arenaTop + wordBytes), count, <i32>arenaTop);
    copyVectors(arenaTop, word, wordBytes);
    copyVectors(arenaTop + wordBytes, ids, count << 2);
    arenaTop += wordBytes + (count << 2);
  }
  insert(key, value);
  storedWords++;
  return value;
}

function insert(key: v128, value: v128): void {
  const bucket = bucketOf(hashOf(key));
  fill(bucket + (usize(v128.any_true(v128.load(bucket))) << 5), key, value);
}

/** Grows the buckets or empties the arena, if it is time. Values read before are then stale. */
export function makeRoom(): void {
  if (bucketBits < maxBucketBits && storedWords > 1 << bucketBits) grow();
  if (arenaTop > arenaLimit) emptyArena();
}

function grow(): void {
  const old = buckets;
  const end = old + (64 << bucketBits);
  bucketBits = min(bucketBits + 2, maxBucketBits);
  buckets = allocate(64 << bucketBits);
  // Writing first saves a second page fault on each page that would be read first.
  memory.fill(buckets, 0, 64 << bucketBits);
  for (let slot = old; slot < end; slot += SLOT_BYTES) {
    if (v128.any_true(v128.load(slot))) insert(v128.load(slot), v128.load(slot, VALUE));
  }
}

/** Evicts the words that use the arena, and keeps the others. */
function emptyArena(): void {
  memory.fill(front, 0, SLOT_BYTES << FRONT_BITS);
  for (let slot = buckets; slot < buckets + (64 << bucketBits); slot += SLOT_BYTES) {
    if (!isInline(slot + VALUE)) v128.store(slot, i32x4.splat(0));
  }
  arenaTop = arena;
}
