// Word counts, by open addressing. A slot is 16 bytes, and empty while its count is 0:
//
//               head (u64)                   rest (u32)             count (u32)
//   short word  bytes 0 to 7                 bytes 8 to 11          padded with 0xff
//   long word   its hash, low byte 0xfe      its record's address
//
// Neither 0xfe nor 0xff occurs in UTF-8, so a key needs no length and no flag. The top bits of a
// hash pick the slot, which makes doubling the table a sequential copy.
import { allocateTouched, heapTop } from "../heap";
import { addRegion, arenaFreeBytes, clearArena, newRecord, RECORD_HEADER } from "./arena";

export const SLOT: u32 = 16;
export const REST: u32 = 8;
export const COUNT: u32 = 12;
export const SHORT_BYTES: u32 = 12;
const LONG_TAG: u64 = 0xfe;
/** Once weights are added, a count with this bit holds the address of the real one (u64). */
const LARGE: u32 = 1 << 31;
/** Counts stop here, where whoever reads them refuses them. */
const TOO_LARGE: u64 = 1 << 53;

const ODD_A: u64 = 0x9e3779b97f4a7c15;
const ODD_B: u64 = 0xd6e8feb86659fd93;

let bits: u32 = 14;
export let slots: usize = allocateTouched(SLOT << bits);
export let distinctWords: u32 = 0;
/** What the short words will take in the arena when the table is sorted. */
let shortRecordBytes: u64 = 0;
let hasLargeCounts = false;

export function tableBytes(): usize {
  return SLOT << bits;
}

// @inline
export function isLong(head: u64): bool {
  return (head & 0xff) === LONG_TAG;
}

// @inline
function mix(value: u64): u64 {
  return (value ^ (value >> 32)) * ODD_B;
}

// @inline
export function shortHash(head: u64, rest: u32): u64 {
  return mix((head + rotl<u64>(rest, 19)) * ODD_A);
}

/** The head of a long word's slot. Four loads that may overlap cover 32 bytes with no branch. */
// @inline
export function longHash(word: usize, length: u32): u64 {
  const last = length - 8;
  let hash = mix(load<u64>(word) * ODD_A + length) ^ load<u64>(word + min<u32>(8, last));
  hash = mix(hash) ^ load<u64>(word + min<u32>(16, last));
  for (let i: u32 = 24; i < last; i += 8) hash = mix(hash) ^ load<u64>(word + i);
  hash = mix(mix(hash) ^ load<u64>(word + last));
  return (hash & ~0xff) | LONG_TAG;
}

// @inline
function recordEquals(record: usize, word: usize, length: u32): bool {
  if (load<u32>(record) !== length) return false;
  const last = length - 8;
  const bytes = record + RECORD_HEADER;
  let difference = differs(bytes, word, 0) | differs(bytes, word, min<u32>(8, last));
  difference |= differs(bytes, word, min<u32>(16, last)) | differs(bytes, word, last);
  for (let i: u32 = 24; i < last; i += 8) difference |= differs(bytes, word, i);
  return difference === 0;
}

// @inline
function differs(a: usize, b: usize, offset: u32): u64 {
  return load<u64>(a + offset) ^ load<u64>(b + offset);
}

// @inline
export function homeSlot(hash: u64): usize {
  return slots + <usize>(hash >> (64 - bits)) * SLOT;
}

// @inline
function nextSlot(slot: usize): usize {
  return slots + ((slot - slots + SLOT) & (tableBytes() - 1));
}

// @inline
export function shortLength(head: u64, rest: u32): u32 {
  return rest === 0xffffffff ? 8 - (<u32>clz(~head) >> 3) : 12 - (clz(~rest) >> 3);
}

// @inline
export function addShort(slot: usize, head: u64, rest: u32, count: u32): usize {
  while (
    ((load<u64>(slot) ^ head) | <u64>(load<u32>(slot, REST) ^ rest)) !== 0 ||
    load<u32>(slot, COUNT) === 0
  ) {
    if (load<u32>(slot, COUNT) === 0) {
      store<u64>(slot, head);
      store<u32>(slot, rest, REST);
      distinctWords++;
      shortRecordBytes += RECORD_HEADER + shortLength(head, rest);
      break;
    }
    slot = nextSlot(slot);
  }
  store<u32>(slot, load<u32>(slot, COUNT) + count, COUNT);
  return slot;
}

// @inline
export function addLong(head: u64, word: usize, length: u32): usize {
  let slot = homeSlot(head);
  while (load<u64>(slot) !== head || !recordEquals(load<u32>(slot, REST), word, length)) {
    if (load<u32>(slot, COUNT) === 0) {
      const record = newRecord(length);
      for (let i: u32 = 0; i < length; i += 16)
        v128.store(record + i, v128.load(word + i), RECORD_HEADER);
      store<u64>(slot, head);
      store<u32>(slot, record, REST);
      distinctWords++;
      break;
    }
    slot = nextSlot(slot);
  }
  store<u32>(slot, load<u32>(slot, COUNT) + 1, COUNT);
  return slot;
}

/** Adds any amount to the slot that `addShort` or `addLong` has just added 1 to. */
// @inline
export function addWeight(slot: usize, weight: u64): void {
  const sum = <u64>load<u32>(slot, COUNT) + weight;
  if (sum < LARGE) store<u32>(slot, <u32>sum, COUNT);
  else addLargeWeight(slot, weight + 1);
}

function addLargeWeight(slot: usize, weight: u64): void {
  let count = load<u32>(slot, COUNT) - 1;
  if (count < LARGE) {
    const address = newRecord(8) + RECORD_HEADER;
    store<u64>(address, count);
    count = LARGE | address;
    hasLargeCounts = true;
  }
  store<u32>(slot, count, COUNT);
  store<u64>(count - LARGE, min(load<u64>(count - LARGE) + weight, TOO_LARGE));
}

// @inline
export function countAt(slot: usize): u64 {
  const count = load<u32>(slot, COUNT);
  return hasLargeCounts && count >= LARGE ? load<u64>(count - LARGE) : <u64>count;
}

function hasRoom(words: u32): bool {
  return distinctWords + words <= (<u32>3) << (bits - 2);
}

/** Makes sure that this many new words fit. It moves the slots. */
export function reserveSlots(words: u32): void {
  while (!hasRoom(words)) {
    const old = slots;
    const oldBytes = tableBytes();
    bits++;
    slots = allocateTouched(tableBytes());
    for (let from = old; from < old + oldBytes; from += SLOT) {
      if (load<u32>(from, COUNT) === 0) continue;
      const head = load<u64>(from);
      let to = homeSlot(isLong(head) ? head : shortHash(head, load<u32>(from, REST)));
      while (load<u32>(to, COUNT) !== 0) to = nextSlot(to);
      v128.store(to, v128.load(from));
    }
    addRegion(old, oldBytes);
  }
}

/** The memory in use once this many more words have come in, and the table has been sorted. */
export function peakBytes(words: u32): f64 {
  const outgrown = hasRoom(words) ? 0 : <f64>tableBytes();
  const records = <f64>shortRecordBytes + <f64>words * (RECORD_HEADER + SHORT_BYTES);
  return <f64>heapTop() + 2 * outgrown + max<f64>(0, records - <f64>arenaFreeBytes() - outgrown);
}

export function clearTable(): void {
  memory.fill(slots, 0, tableBytes());
  distinctWords = 0;
  shortRecordBytes = 0;
  clearArena();
}
