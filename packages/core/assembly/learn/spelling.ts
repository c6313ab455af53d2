// Turns the words of a block into ids. A word is spelled in bytes, in UTF-8 characters, or in the
// token ids of an earlier pass. Such an id is two or three digits of base 254, the highest first,
// because the table of counts reserves the bytes 0xfe and 0xff.
import { allocate } from "../heap";
import { codePointAt, isContinuation } from "../utf8";

/** A symbol that is not in the alphabet. No pair spans one. */
export const NO_ID: u32 = 0xffffffff;
const BASE: u32 = 254;
/** 2^21 / 127. Half an id of two digits, times this, over 2^21, is its quotient by BASE. */
const RECIPROCAL: i16 = 16513;

/** Each byte's or code point's id plus one, or 0. */
export let symbols: usize = 0;
export let byCodePoint = false;
/** The bytes of each id in a word, or 0 if the words are text. */
export let idBytes: u32 = 0;

export function reserveSymbols(chars: bool, bytesPerId: u32): void {
  byCodePoint = chars;
  idBytes = bytesPerId;
  if (!idBytes) symbols = allocate((chars ? 0x110000 : 0x100) << 2);
}

export function setSymbol(symbol: u32, id: u32): void {
  store<u32>(symbols + (symbol << 2), id + 1);
}

/** The most ids that a word of this length can have. */
// @inline
export function maxIds(length: u32): u32 {
  return idBytes === 0 ? length : idBytes === 2 ? length >> 1 : length / 3;
}

/** Puts a word's ids at `ids`, and returns their number. */
// @inline
export function readIds(word: usize, end: usize, ids: usize): u32 {
  const width = idBytes;
  let to = ids;
  if (width) {
    for (let at = word; at < end; at += width, to += 4) {
      const high = <u32>load<u8>(at) * BASE + <u32>load<u8>(at, 1);
      store<u32>(to, width === 2 ? high : high * BASE + <u32>load<u8>(at, 2));
    }
  } else {
    const table = symbols;
    const isChars = byCodePoint;
    for (let at = word; at < end; at++) {
      if (isChars && isContinuation(at)) continue;
      const symbol = isChars ? codePointAt(at) : <u32>load<u8>(at);
      store<u32>(to, load<u32>(table + (symbol << 2)) + NO_ID);
      to += 4;
    }
  }
  return (to - ids) >> 2;
}

// @inline
export function writeId(to: usize, id: u32, width: u32): void {
  const high = id / BASE;
  if (width === 2) {
    store<u8>(to, high);
  } else {
    store<u8>(to, high / BASE);
    store<u8>(to, high % BASE, 1);
  }
  store<u8>(to + width - 1, id - high * BASE);
}

// Ids of two digits are the usual case, and go eight at a time. Both functions write past their end.

// @inline
export function readShortIds(word: usize, end: usize, ids: usize): void {
  const digitValues = i32x4.splat(BASE | (1 << 16));
  for (; word < end; word += 16, ids += 32) {
    v128.store(ids, i32x4.dot_i16x8_s(v128.load8x8_u(word), digitValues));
    v128.store(ids, i32x4.dot_i16x8_s(v128.load8x8_u(word, 8), digitValues), 16);
  }
}

// @inline
export function writeShortIds(ids: usize, end: usize, to: usize): void {
  for (; ids < end; ids += 32, to += 16) {
    const both = i16x8.narrow_i32x4_u(v128.load(ids), v128.load(ids, 16));
    const high = i16x8.shr_u(i16x8.q15mulr_sat_s(i16x8.shr_u(both, 1), i16x8.splat(RECIPROCAL)), 6);
    const low = i16x8.sub(both, i16x8.mul(high, i16x8.splat(<i16>BASE)));
    v128.store(to, v128.or(high, i16x8.shl(low, 8)));
  }
}
