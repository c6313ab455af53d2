// Sorts the table in place, so it cannot be probed again. Each slot becomes an entry: a key (u64), the
// word's record (u32) and its count (u32). The key is eight bytes of the word, big-endian, each plus
// one, so that 0 can pad it and a prefix sorts first. Words with equal keys are sorted again on
// their next eight bytes.
import { newRecord, RECORD_HEADER } from "./arena";
import { COUNT, isLong, REST, SLOT, shortLength, slots, tableBytes } from "./table";

const INSERTION_BYTES: u32 = 12 * SLOT;
const GATHER_BYTES: u32 = 1024 * SLOT;

let nextSlot: usize = 0;
/** The entries begin at `slots`. */
export let entriesEnd: usize = 0;

export function startGathering(): void {
  nextSlot = entriesEnd = slots;
}

/** Returns whether slots are left. The host loops, as V8 optimizes a function only between calls. */
export function gatherSome(): bool {
  entriesEnd = gather(nextSlot, entriesEnd);
  nextSlot += GATHER_BYTES;
  return nextSlot < slots + tableBytes();
}

export function sortEntries(): void {
  sortWords(slots, entriesEnd, 0);
}

/** Turns some slots into entries from `first` on, and returns their end. */
function gather(start: usize, first: usize): usize {
  let end = first;
  for (let slot = start; slot < start + GATHER_BYTES; slot += SLOT) {
    const isUsed = <u32>(load<u32>(slot, COUNT) !== 0);
    v128.store(end, v128.load(slot));
    end += isUsed * SLOT;
  }
  for (let entry = first; entry < end; entry += SLOT) {
    const head = load<u64>(entry);
    if (isLong(head)) continue;
    const record = newRecord(shortLength(head, load<u32>(entry, REST)));
    v128.store(record, v128.load(entry), RECORD_HEADER);
    store<u32>(entry, record, REST);
  }
  setKeys(first, end, 0);
  return end;
}

function setKeys(start: usize, end: usize, depth: u32): void {
  for (let entry = start; entry < end; entry += SLOT)
    store<u64>(entry, keyOf(load<u32>(entry, REST), depth));
}

/** Sorts words that agree in their first `depth` bytes. */
function sortWords(start: usize, end: usize, depth: u32): void {
  while (end - start > SLOT) {
    if (depth > 0) setKeys(start, end, depth);
    sortKeys(start, end);
    depth += 8;
    // Looping on the largest tie and recursing on the others keeps the stack shallow.
    let largest = start;
    let largestBytes: usize = 0;
    for (let tie = start; tie < end; ) {
      let bytes: usize = SLOT;
      while (tie + bytes < end && load<u64>(tie + bytes) === load<u64>(tie)) bytes += SLOT;
      if (bytes > largestBytes) {
        if (largestBytes > SLOT) sortWords(largest, largest + largestBytes, depth);
        largest = tie;
        largestBytes = bytes;
      } else if (bytes > SLOT) {
        sortWords(tie, tie + bytes, depth);
      }
      tie += bytes;
    }
    start = largest;
    end = largest + largestBytes;
  }
}

// @inline
function keyOf(record: usize, depth: u32): u64 {
  const bytes = min<u32>(load<u32>(record) - depth, 8);
  const raised = load<u64>(record + depth, RECORD_HEADER) + 0x0101010101010101;
  // Two shifts, since one of 64 bits would do nothing.
  return bswap<u64>(raised & ~(((<u64>-1) << (bytes << 2)) << (bytes << 2)));
}

/** Quicksort. Hash order is as good as shuffled, so three samples make a safe pivot. */
function sortKeys(start: usize, end: usize): void {
  while (end - start > INSERTION_BYTES) {
    const a = load<u64>(start);
    const b = load<u64>(start + (((end - start) >> 1) & ~(SLOT - 1)));
    const pivot = max(min(a, b), min(max(a, b), load<u64>(end - SLOT)));
    const middle = partition(start, end, pivot);
    if (middle === start) {
      start = partition(start, end, pivot + 1);
    } else if (middle - start < end - middle) {
      sortKeys(start, middle);
      start = middle;
    } else {
      sortKeys(middle, end);
      end = middle;
    }
  }
  for (let next = start + SLOT; next < end; next += SLOT) {
    const entry = v128.load(next);
    const key = load<u64>(next);
    let hole = next;
    for (; hole > start && load<u64>(hole - SLOT) > key; hole -= SLOT)
      v128.store(hole, v128.load(hole - SLOT));
    v128.store(hole, entry);
  }
}

/** Moves the keys below `limit` to the front, with no branch on them, and returns their end. */
// @inline
function partition(start: usize, end: usize, limit: u64): usize {
  let middle = start;
  for (let next = start; next < end; next += SLOT) {
    const entry = v128.load(next);
    const below = <u32>(load<u64>(next) < limit);
    v128.store(next, v128.load(middle));
    v128.store(middle, entry);
    middle += below * SLOT;
  }
  return middle;
}
