// Finds the token that spells a whole word, for tokenizers that ignore merges there.
//
// An open-addressed table of 16-byte slots: the low half of the word's hash, its id, its length
// (0 in an empty slot) and the address of its bytes.

import { allocateTouched } from "../heap";
import { hashOf, keyOf, sameBytes } from "./keys";

let slots: usize = 0;
let slotShift: u64 = 0;
let slotMask: usize = 0;

export function reserveWholeWords(count: u32): void {
  const bits = 32 - clz<u32>(count * 2 + 1);
  slots = allocateTouched(16 << bits);
  slotShift = 64 - bits;
  slotMask = (16 << bits) - 1;
}

export function addWholeWord(word: usize, length: u32, id: u32): void {
  const hash = hashOf(keyOf(word, length));
  let offset = (<usize>(hash >> slotShift)) << 4;
  while (load<u32>(slots + offset, 8) !== 0) offset = (offset + 16) & slotMask;
  v128.store(slots + offset, i32x4(<i32>hash, id, length, <i32>word));
}

/** The word's id, or -1. */
export function findWholeWord(word: usize, length: u32): i32 {
  if (slots === 0) return -1;
  const hash = hashOf(keyOf(word, length));
  let offset = (<usize>(hash >> slotShift)) << 4;
  for (; load<u32>(slots + offset, 8) !== 0; offset = (offset + 16) & slotMask) {
    const slot = slots + offset;
    if (load<u32>(slot) !== <u32>hash || load<u32>(slot, 8) !== length) continue;
    if (sameBytes(word, load<u32>(slot, 12), length)) return load<i32>(slot, 4);
  }
  return -1;
}
