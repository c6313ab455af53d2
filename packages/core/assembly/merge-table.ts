// The merges, as an open-addressed table of 16-byte slots: the pair (u64, left id in the high
// half), the rank plus one (u32, 0 in an empty slot), and the resulting id (u32).

import { allocateTouched } from "./heap";

let slots: usize = 0;
let slotShift: u64 = 0;
let slotMask: usize = 0;
let mergeCount: u32 = 0;

/** Starts an empty list with room for `count` merges. */
export function reserveMerges(count: u32): void {
  const bits = 32 - clz<u32>(count * 3 + 1);
  slots = allocateTouched(16 << bits);
  slotShift = 64 - bits;
  slotMask = (16 << bits) - 1;
  mergeCount = 0;
}

/** Appends a merge. A pair that is given twice keeps its later rank, as in Hugging Face. */
export function addMerge(left: u32, right: u32, result: u32): void {
  setMerge(left, right, result, mergeCount++);
}

/** For merges that are not found in rank order. */
export function setMerge(left: u32, right: u32, result: u32, rank: u32): void {
  const slot = slotOf(left, right);
  store<u64>(slot, pairOf(left, right));
  store<u32>(slot, rank + 1, 8);
  store<u32>(slot, result, 12);
}

export function pairOf(left: u32, right: u32): u64 {
  return ((<u64>left) << 32) | right;
}

/** Where the search for a pair starts. */
export function homeOf(pair: u64): usize {
  return slots + ((<usize>((pair * 0x9e3779b97f4a7c15) >> slotShift)) << 4);
}

/** The pair's slot, or the empty one where it would go. */
export function probe(slot: usize, pair: u64): usize {
  // One branch for both ways of ending, since which of them it will be cannot be predicted.
  while (u32(load<u64>(slot) !== pair) & u32(load<u32>(slot, 8) !== 0)) {
    slot = slots + ((slot - slots + 16) & slotMask);
  }
  return slot;
}

export function slotOf(left: u32, right: u32): usize {
  const pair = pairOf(left, right);
  return inline.always(probe(inline.always(homeOf(pair)), pair));
}

/** NO_RANK for an empty slot. */
export function rankAt(slot: usize): u32 {
  return load<u32>(slot, 8) - 1;
}

export function resultAt(slot: usize): u32 {
  return load<u32>(slot, 12);
}
