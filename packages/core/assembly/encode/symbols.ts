// Turns a word into the ids of its bytes or characters, which the merges start from.

import { allocate } from "../heap";

// As in src/tokenizer/alphabet.ts.
const CONTINUES_WORD: u32 = 1;
const ENDS_WORD: u32 = 2;
/** The unknown id of a tokenizer that has none, as in src/tokenizer/kernel.ts. */
const NO_ID: u32 = 0xffffff;

/**
 * Each byte's or code point's id plus one, so that the table starts out as all unknown. With a
 * prefix or suffix there is a table for each place in a word; otherwise `placeBytes` is 0.
 */
let symbolIds: usize = 0;
let placeBytes: usize = 0;
/** Likewise, the byte tokens that stand in for a character without an id. */
const FALLBACK_IDS = memory.data(0x100 << 2, 4);
let byChar = false;
let unknownId: u32 = 0;
let fusesUnknown = false;

/** The last byte or code point met that took the unknown id, or -1. */
let lastUnknown: i32 = -1;

export function initSymbols(chars: bool, hasPlaces: bool, unknown: u32, fuses: bool): void {
  const tableBytes = (chars ? 0x110000 : 0x100) << 2;
  byChar = chars;
  unknownId = unknown;
  fusesUnknown = fuses;
  placeBytes = hasPlaces ? tableBytes : 0;
  symbolIds = allocate(tableBytes + 3 * placeBytes);
}

export function addSymbol(symbol: u32, place: u32, id: u32): void {
  store<u32>(symbolIds + place * placeBytes + (symbol << 2), id + 1);
}

export function addFallback(byte: u32, id: u32): void {
  store<u32>(FALLBACK_IDS + (byte << 2), id + 1);
}

export function takeUnknown(): i32 {
  const symbol = lastUnknown;
  lastUnknown = -1;
  return symbol;
}

// @inline
export function isKnown(symbol: u32): bool {
  return load<u32>(symbolIds + (symbol << 2)) !== 0;
}

/** The bytes in the symbol at this address. */
// @inline
export function sizeAt(address: usize): u32 {
  const lead = <u32>load<u8>(address);
  return lead >= 0x80 && byChar ? clz(~(lead << 24)) : 1;
}

// @inline
export function symbolAt(address: usize, size: u32): u32 {
  let symbol = <u32>load<u8>(address);
  if (size === 1) return symbol;
  symbol &= 0x7f >> size;
  for (let i: u32 = 1; i < size; i++) symbol = (symbol << 6) | (load<u8>(address + i) & 0x3f);
  return symbol;
}

/** Writes the word's symbols at `ids` and returns their number. */
export function toSymbols(word: usize, length: u32, ids: usize): u32 {
  if (byChar || placeBytes !== 0) return toSizedSymbols(word, length, ids, 0);
  for (let i: u32 = 0; i < length; i++) {
    const id = load<u32>(symbolIds + ((<usize>load<u8>(word + i)) << 2));
    if (id === 0) return toSizedSymbols(word, length, ids, 0);
    store<u32>(ids + (i << 2), id - 1);
  }
  return length;
}

/**
 * Also writes the bytes of each symbol at `sizes`, unless that is 0. As in `tokenizers`, an unknown
 * token waits for the next known symbol, and so comes after any byte tokens in between.
 */
export function toSizedSymbols(word: usize, length: u32, ids: usize, sizes: usize): u32 {
  let count: u32 = 0;
  let unknownBytes: u32 = 0;
  for (let at: u32 = 0, size: u32 = 0; at < length; at += size) {
    size = sizeAt(word + at);
    const symbol = symbolAt(word + at, size);
    const place = (at > 0 ? CONTINUES_WORD : 0) + (at + size === length ? ENDS_WORD : 0);
    const id = load<u32>(symbolIds + place * placeBytes + (symbol << 2));
    if (id === 0 && canFallBack(word + at, size)) {
      for (let i: u32 = 0; i < size; i++)
        put(ids, sizes, count++, fallbackAt(word + at + i) - 1, 1);
      continue;
    }
    if (unknownBytes > 0 && (id !== 0 || !fusesUnknown)) {
      count = putUnknown(ids, sizes, count, unknownBytes);
      unknownBytes = 0;
    }
    if (id !== 0) {
      put(ids, sizes, count++, id - 1, size);
    } else {
      lastUnknown = symbol;
      unknownBytes += size;
    }
  }
  return unknownBytes > 0 ? putUnknown(ids, sizes, count, unknownBytes) : count;
}

/** Returns the new count. Text with no id is left out, but a list of sizes must keep its place. */
function putUnknown(ids: usize, sizes: usize, count: u32, size: u32): u32 {
  if (unknownId === NO_ID && sizes === 0) return count;
  put(ids, sizes, count, unknownId, size);
  return count + 1;
}

// @inline
function put(ids: usize, sizes: usize, index: u32, id: u32, size: u32): void {
  store<u32>(ids + (index << 2), id);
  if (sizes !== 0) store<u32>(sizes + (index << 2), size);
}

function fallbackAt(address: usize): u32 {
  return load<u32>(FALLBACK_IDS + ((<usize>load<u8>(address)) << 2));
}

function canFallBack(char: usize, size: u32): bool {
  for (let i: u32 = 0; i < size; i++) if (fallbackAt(char + i) === 0) return false;
  return true;
}
