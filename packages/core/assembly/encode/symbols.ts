// Turns a word into the ids of its bytes or characters, which the merges start from.

import { allocate } from "../heap";

/** Each byte's or code point's id plus one, so that the table starts out as all unknown. */
let symbolIds: usize = 0;
let byChar = false;
let unknownId: u32 = 0;

/** The last byte or code point met that has no id of its own, or -1. */
let lastUnknown: i32 = -1;

export function initSymbols(chars: bool, unknown: u32): void {
  byChar = chars;
  unknownId = unknown;
  symbolIds = allocate((chars ? 0x110000 : 0x100) << 2);
}

export function addSymbol(symbol: u32, id: u32): void {
  store<u32>(symbolIds + (symbol << 2), id + 1);
}

export function takeUnknown(): i32 {
  const symbol = lastUnknown;
  lastUnknown = -1;
  return symbol;
}

function idOf(symbol: u32): u32 {
  const id = load<u32>(symbolIds + (symbol << 2));
  if (id !== 0) return id - 1;
  lastUnknown = symbol;
  return unknownId;
}

/** Writes the word's symbols at `ids` and returns their number. */
export function toSymbols(word: usize, length: u32, ids: usize): u32 {
  if (!byChar) {
    for (let i: u32 = 0; i < length; i++) {
      store<u32>(ids + (i << 2), inline.always(idOf(load<u8>(word + i))));
    }
    return length;
  }
  let count: u32 = 0;
  for (const end = word + length; word < end; count++) {
    let codePoint: u32 = load<u8>(word++);
    if (codePoint >= 0x80) {
      const size = clz(~(codePoint << 24));
      codePoint &= 0x7f >> size;
      for (let i: u32 = 1; i < size; i++) codePoint = (codePoint << 6) | (load<u8>(word++) & 0x3f);
    }
    store<u32>(ids + (count << 2), idOf(codePoint));
  }
  return count;
}
