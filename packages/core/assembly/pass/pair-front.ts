// A small table in front of the table of counts, which sums the common pairs. A slot is a pair (u64)
// and its weight (u64, 0 if the slot is empty). A pair takes over its slot, and the one before moves on.
import { allocateTouched } from "../heap";
import { writeId } from "../learn/spelling";
import { addKey, flushKeys, QUEUE_KEYS } from "./keys";

const BITS: u32 = 14;
export const FRONT_PAIRS: u32 = 1 << BITS;
const SLOT: u32 = 16;
/** Whoever reads the counts refuses this one, so sums may stop there. */
const TOO_LARGE: u64 = 1 << 53;

const front = allocateTouched(FRONT_PAIRS * SLOT);
/** The spellings of the last pairs that moved on, 8 bytes each, which last until they are counted. */
const spellings = memory.data((QUEUE_KEYS + 1) << 3);
let nextSpelling: u32 = 0;

// @inline
export function addPair(left: u32, right: u32, weight: u64, idBytes: u32): void {
  const pair = ((<u64>left) << 32) | right;
  const slot = front + <usize>((pair * 0x9e3779b97f4a7c15) >> (64 - BITS)) * SLOT;
  if (load<u64>(slot) === pair) {
    store<u64>(slot, min(load<u64>(slot, 8) + weight, TOO_LARGE), 8);
  } else {
    evict(slot, idBytes);
    store<u64>(slot, pair);
    store<u64>(slot, weight, 8);
  }
}

export function flushFront(idBytes: u32): void {
  for (let slot = front; slot < front + FRONT_PAIRS * SLOT; slot += SLOT) evict(slot, idBytes);
  flushKeys();
  memory.fill(front, 0, FRONT_PAIRS * SLOT);
}

// @inline
function evict(slot: usize, idBytes: u32): void {
  if (load<u64>(slot, 8) === 0) return;
  const key = spellings + ((nextSpelling++ % QUEUE_KEYS) << 3);
  writeId(key, load<u32>(slot, 4), idBytes);
  writeId(key + idBytes, load<u32>(slot), idBytes);
  addKey(key, 2 * idBytes, load<u64>(slot, 8));
}
