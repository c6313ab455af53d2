// The counts of the pairs near the top, in fixed memory. Most new pairs are far too rare ever to be
// merged, and counts only fall, so the table has a floor: every pair that reaches it is in here.
//
// A pair has a number for as long as it is here, which also names its lists in the segments. Its
// entry is its priority, then its occurrences in the distinct words (f64). Entry 0 is a dummy, which
// takes what is subtracted from those that are not here.
//
// The index is open-addressed. A slot (u32) holds a number, under a tag from the pair's hash:
// most searches are for pairs that are not here, and those then never leave the index.
import { allocate, allocateTouched } from "../heap";
import { PAIR, PRIORITY, priorityReaches, setLastOf } from "./priority";

const ENTRY: u32 = 24;
export const PAIR_OCCURRENCES: u32 = PRIORITY;
const NUMBER_MASK: u32 = 0xffffff;
const ODD: u64 = 0x9e3779b97f4a7c15;

export const tableFloor = memory.data(PRIORITY, 16);
export let capacity: u32 = 0;
/** The numbers given out so far are 1 to this. */
export let lastNumber: u32 = 0;

let entries: usize = 0;
let index: usize = 0;
let indexBits: u32 = 0;
/** The first of the numbers given back, or 0. Their entries hold the next one, and no pair. */
let freeNumber: u32 = 0;

export function reservePairs(pairs: u32): void {
  capacity = pairs;
  indexBits = 32 - clz(pairs + (pairs >> 1));
  index = allocateTouched((4 << indexBits) + 12);
  // `guess` must not take what follows the last slot for an empty one.
  for (let i: u32 = 0; i < 12; i += 4) store<u32>(index + (4 << indexBits) + i, 1);
  entries = allocate((pairs + 1) * ENTRY);
}

export function clearPairs(minCount: f64): void {
  if (lastNumber) memory.fill(index, 0, 4 << indexBits);
  lastNumber = freeNumber = 0;
  setLastOf(tableFloor, minCount);
}

// @inline
export function entryOf(number: u32): usize {
  return entries + number * ENTRY;
}

// @inline
export function hashOf(pair: u64): u32 {
  return <u32>((pair * ODD) >> 32);
}

// @inline
export function homeSlot(hash: u32): usize {
  return index + ((hash >> (32 - indexBits)) << 2);
}

// @inline
function nextSlot(slot: usize): usize {
  return index + ((slot - index + 4) & ((4 << indexBits) - 1));
}

/** Never 0, which is what an empty slot has. */
// @inline
function tagOf(hash: u32): u32 {
  return (hash | 1) << 24;
}

/** The pair's number, or 0. */
export function find(pair: u64): u32 {
  const hash = hashOf(pair);
  for (let slot = homeSlot(hash); load<u32>(slot); slot = nextSlot(slot)) {
    const number = load<u32>(slot) ^ tagOf(hash);
    if (number <= NUMBER_MASK && load<u64>(entryOf(number), PAIR) === pair) return number;
  }
  return 0;
}

/**
 * What the first four slots say, with no branch: 0 if the pair is surely not here, and otherwise a
 * number that is probably its own.
 */
// @inline
export function guess(hash: u32): u32 {
  const slots = v128.load(homeSlot(hash));
  let least = v128.xor(slots, i32x4.splat(tagOf(hash)));
  least = i32x4.min_u(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  const number = min<u32>(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1));
  const matches = -(<u32>(number <= NUMBER_MASK));
  return (number & matches) | (<u32>i32x4.all_true(slots) & ~matches);
}

// @inline
export function isFull(): bool {
  return lastNumber === capacity && !freeNumber;
}

/** Adds a pair that is not here to a table that is not full. */
export function insert(pair: u64, count: f64, occurrences: f64): void {
  const number = freeNumber ? freeNumber : ++lastNumber;
  const entry = entryOf(number);
  if (freeNumber) freeNumber = load<u32>(entry, PAIR_OCCURRENCES);
  store<f64>(entry, count);
  store<u64>(entry, pair, PAIR);
  store<f64>(entry, occurrences, PAIR_OCCURRENCES);
  addToIndex(pair, number);
}

// @inline
function addToIndex(pair: u64, number: u32): void {
  const hash = hashOf(pair);
  let slot = homeSlot(hash);
  while (load<u32>(slot)) slot = nextSlot(slot);
  store<u32>(slot, tagOf(hash) | number);
}

/** Gives back the numbers of the pairs that do not reach the floor. */
export function sweep(): void {
  memory.fill(index, 0, 4 << indexBits);
  freeNumber = 0;
  for (let number = lastNumber; number > 0; number--) {
    const entry = entryOf(number);
    if (priorityReaches(entry, tableFloor)) {
      addToIndex(load<u64>(entry, PAIR), number);
    } else {
      store<f64>(entry, 0);
      store<u64>(entry, u64.MAX_VALUE, PAIR);
      store<u32>(entry, freeNumber, PAIR_OCCURRENCES);
      freeNumber = number;
    }
  }
}
