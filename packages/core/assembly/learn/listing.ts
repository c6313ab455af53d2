// Lists the positions of chosen pairs, in one pass over compact cells. The host numbers the pairs;
// `lists` holds each number's list. While listing, an open-addressed index maps a pair to its number:
// a slot is the left id, the right id and the number plus one (u32 each), then 4 unused bytes.
import { allocate } from "../heap";
import { cellAt, cells } from "./cells";
import { append } from "./lists";

const SLOT: u32 = 16;
const NUMBER: u32 = 8;
const ODD: u64 = 0x9e3779b97f4a7c15;
const BATCH: u32 = 512;
/** A pair's number and a position, for each hit of a batch. */
const hits = memory.data((BATCH + 1) << 3, 64);

let lists: usize = 0;
let listCapacity: u32 = 0;
let index: usize = 0;
let indexBits: u32 = 0;
/** One bit for each of 32 times as many hashes as the index has slots: most pairs stop here. */
let filter: usize = 0;
const FILTER_BITS: u32 = 5;

function bitsFor(pairs: u32): u32 {
  return 32 - clz(pairs + (pairs >> 1) + 1);
}

export function reserveListing(capacity: u32): void {
  listCapacity = capacity;
  // The entry before the first is an empty list, for pairs that only passed the filter.
  lists = allocate((capacity + 1) << 2) + 4;
  index = allocate(SLOT << bitsFor(capacity));
  filter = allocate(4 << bitsFor(capacity));
}

export function listOf(number: u32): usize {
  return load<usize>(lists + (number << 2));
}

export function setList(number: u32, list: usize): void {
  store<usize>(lists + (number << 2), list);
}

export function startListing(pairs: u32): void {
  // A sparse index has fewer collisions, each of which is a mispredicted branch.
  indexBits = min(bitsFor(4 * pairs), bitsFor(listCapacity));
  memory.fill(index, 0, SLOT << indexBits);
  memory.fill(filter, 0, 4 << indexBits);
  memory.fill(lists, 0, listCapacity << 2);
}

// @inline
function pairOf(left: u32, right: u32): u64 {
  return ((<u64>right) << 32) | left;
}

// @inline
function hashOf(pair: u64): u32 {
  return <u32>((pair * ODD) >> (64 - FILTER_BITS - indexBits));
}

/** The pair's slot, or the empty one where it would go. */
// @inline
function slotOf(pair: u64): usize {
  let offset = (hashOf(pair) >> FILTER_BITS) * SLOT;
  while (load<u64>(index + offset) !== pair && load<u32>(index + offset, NUMBER) !== 0) {
    offset = (offset + SLOT) & ((SLOT << indexBits) - 1);
  }
  return index + offset;
}

export function choosePair(number: u32, left: u32, right: u32): void {
  const pair = pairOf(left, right);
  const slot = slotOf(pair);
  store<u64>(slot, pair);
  store<u32>(slot, number + 1, NUMBER);
  const word = filter + ((hashOf(pair) >> FILTER_BITS) << 2);
  store<u32>(word, load<u32>(word) | (1 << hashOf(pair)));
}

/** Lists the chosen pairs that start in `[start, end)`. */
export function listSome<T>(start: u32, end: u32): void {
  for (let position = start; position < end; position += BATCH) {
    const hitsEnd = filterPairs<T>(position, min(end, position + BATCH));
    for (let hit = hits; hit < hitsEnd; hit += 8) {
      const at = load<u32>(hit);
      store<u32>(hit, load<u32>(slotOf(pairOf(cellAt<T>(at), cellAt<T>(at + 1))), NUMBER), 4);
    }
    // Fetches the lists' last blocks all at once.
    let touched: u32 = 0;
    for (let hit = hits; hit < hitsEnd; hit += 8)
      touched += load<u8>(load<usize>(lists - 4 + (load<u32>(hit, 4) << 2)));
    store<u32>(hitsEnd, touched);
    for (let hit = hits; hit < hitsEnd; hit += 8) {
      const number = load<u32>(hit, 4);
      if (number) setList(number - 1, append(listOf(number - 1), load<u32>(hit)));
    }
  }
}

/** Puts the positions of the pairs that pass the filter in `hits`, and returns their end. */
// @inline
function filterPairs<T>(start: u32, end: u32): usize {
  const words = filter;
  const shift = <u64>(64 - FILTER_BITS - indexBits);
  let hitsEnd = hits;
  let left = cellAt<T>(start);
  for (
    let position = start, next = cells + (start + 1) * sizeof<T>();
    position < end;
    position++, next += sizeof<T>()
  ) {
    const right = <u32>load<T>(next);
    const hash = <u32>((pairOf(left, right) * ODD) >> shift);
    store<u32>(hitsEnd, position);
    hitsEnd += ((load<u32>(words + ((hash >> FILTER_BITS) << 2)) >> hash) & 1) << 3;
    left = right;
  }
  return hitsEnd;
}
