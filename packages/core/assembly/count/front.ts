// A small table in front of the main one, which is far larger than the caches. It has the same slots
// and no probing: a short word takes over its slot, and only the word that it evicts moves on.
//
// Every word of the corpus passes through here, so the number of instructions decides the speed.
import { allocate } from "../heap";
import { MAX_WORDS, WORD_BOUNDS } from "../scan/scanner";
import { text } from "../scan/text";
import { SHORT_BYTES, SLOT } from "./table";

const FRONT_BITS: u32 = 15;
export const FRONT_SLOTS: u32 = 1 << FRONT_BITS;
export const front = allocate(FRONT_SLOTS * SLOT);

/** The head of an empty slot. Long words get it too, so that they need no branch. */
export const NO_WORD: u64 = 0xffffffffffffffff;

/** For each word of a batch: its key, and the address of its slot. */
const keys = memory.data(MAX_WORDS * SLOT, 64);
const frontSlots = memory.data(MAX_WORDS << 2, 64);
export const evicted = memory.data(MAX_WORDS * SLOT, 64);
/** The address of each long word's first bound. */
export const longWords = memory.data(MAX_WORDS << 2, 64);

/** For each length, the 0xff bytes that pad a key. Beyond `shortBytes` they hide the whole word. */
const paddings = memory.data((SHORT_BYTES + 2) * SLOT, 16);
/** Vectors that V8 would build anew at each use: hash factors, a mixer, and a count of one. */
const CONSTANTS = memory.data<u32>(
  [0x6e3b7f4b, 0x5bd1c2b3, 0x79b9a7c5, 0, 0x9e3779b1, 0, 0, 0, 0, 0, 0, 1],
  16,
);

let shortBytes: u32 = 0;

export function initFront(maxWordBytes: u32): void {
  shortBytes = min(SHORT_BYTES, maxWordBytes);
  memory.fill(paddings, 0xff, (SHORT_BYTES + 2) * SLOT);
  for (let length: u32 = 1; length <= shortBytes; length++) {
    memory.fill(paddings + length * SLOT, 0, length);
  }
}

export function clearFront(): void {
  memory.fill(front, 0xff, FRONT_SLOTS * SLOT);
}

/** A short word as a slot, with all bits of its count set. */
// @inline
export function keyOf(word: usize, paddingOffset: u32): v128 {
  return v128.or(v128.load(word), v128.load(paddingOffset, paddings));
}

/** Hashes the scanner's words, four at a time. Returns how many are long. */
export function makeKeys(count: u32): u32 {
  // Empty words pad the last group of four.
  v128.store(count << 2, v128.load32_splat(count << 2, WORD_BOUNDS), WORD_BOUNDS);
  const base = text;
  const tooLong = i32x4.splat(shortBytes + 1);
  const table = i32x4.splat(front);
  const factors = v128.load(CONSTANTS);
  const mixer = v128.load32_splat(CONSTANTS, 16);
  let longEnd = longWords;
  for (let i: u32 = 0; i < count << 2; i += 16) {
    const lengths = i32x4.min_u(
      i32x4.sub(v128.load(i, WORD_BOUNDS + 4), v128.load(i, WORD_BOUNDS)),
      tooLong,
    );
    // Until the hashes are known, `frontSlots` holds the offsets of the paddings.
    v128.store(i, i32x4.shl(lengths, 4), frontSlots);
    const a = keyOf(base + load<u32>(i, WORD_BOUNDS), load<u32>(i, frontSlots));
    const b = keyOf(base + load<u32>(i, WORD_BOUNDS + 4), load<u32>(i, frontSlots + 4));
    const c = keyOf(base + load<u32>(i, WORD_BOUNDS + 8), load<u32>(i, frontSlots + 8));
    const d = keyOf(base + load<u32>(i, WORD_BOUNDS + 12), load<u32>(i, frontSlots + 12));
    v128.store(i << 2, a, keys);
    v128.store(i << 2, b, keys + SLOT);
    v128.store(i << 2, c, keys + 2 * SLOT);
    v128.store(i << 2, d, keys + 3 * SLOT);
    const hashes = i32x4.mul(dotEach(a, b, c, d, factors), mixer);
    v128.store(i, i32x4.add(table, i32x4.shl(i32x4.shr_u(hashes, 32 - FRONT_BITS), 4)), frontSlots);
    for (let long = i32x4.bitmask(i32x4.eq(lengths, tooLong)); long; long &= long - 1) {
      store<u32>(longEnd, WORD_BOUNDS + i + (ctz(long) << 2));
      longEnd += 4;
    }
  }
  return (longEnd - longWords) >> 2;
}

/** The dot product of each of four vectors with the factors, all read as i16. */
// @inline
function dotEach(a: v128, b: v128, c: v128, d: v128, factors: v128): v128 {
  const ab = addHalves(i32x4.dot_i16x8_s(a, factors), i32x4.dot_i16x8_s(b, factors));
  const cd = addHalves(i32x4.dot_i16x8_s(c, factors), i32x4.dot_i16x8_s(d, factors));
  return i32x4.add(i64x2.shuffle(ab, cd, 0, 2), i64x2.shuffle(ab, cd, 1, 3));
}

// @inline
function addHalves(a: v128, b: v128): v128 {
  return i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
}

export function skipWord(index: u32): void {
  store<u64>(keys + index * SLOT, NO_WORD);
}

/** Counts the keys, and returns how many words they evict. */
export function addKeys(count: u32): u32 {
  const one = v128.load(CONSTANTS, 32);
  let end = evicted;
  for (let i: u32 = 0; i < count << 2; i += 16) {
    end = addKey(v128.load(i << 2, keys), load<u32>(i, frontSlots), one, end);
    end = addKey(v128.load(i << 2, keys + SLOT), load<u32>(i, frontSlots + 4), one, end);
    end = addKey(v128.load(i << 2, keys + 2 * SLOT), load<u32>(i, frontSlots + 8), one, end);
    end = addKey(v128.load(i << 2, keys + 3 * SLOT), load<u32>(i, frontSlots + 12), one, end);
  }
  return (end - evicted) / SLOT;
}

// @inline
function addKey(key: v128, slot: usize, one: v128, evictedEnd: usize): usize {
  const held = v128.load(slot);
  // The key's count lane, all ones, equals only that of a slot that has never been used.
  if (i32x4.bitmask(i32x4.eq(held, key)) === 0b0111) {
    v128.store(slot, i32x4.add(held, one));
    return evictedEnd;
  }
  v128.store(evictedEnd, held);
  v128.store(slot, i32x4.add(key, i32x4.add(one, one)));
  return evictedEnd + SLOT;
}
