// How much memory counting takes. It mirrors assembly/count, and a test compares the two.

const SLOT_BYTES = 16;
const FIRST_SLOTS = 2 ** 14;
const MAX_LOAD = 3 / 4;
const RECORD_HEADER_BYTES = 4;
/** The kernel's own data, its front table, and a batch of the usual size. */
const FIXED_BYTES = 2 ** 21;

/** The peak memory of a `WordCounter` that takes in this many distinct words, of this total length. */
export function countingBytes(distinctWords: number, wordBytes: number): number {
  const slots = Math.max(FIRST_SLOTS, 2 ** Math.ceil(Math.log2(distinctWords / MAX_LOAD)));
  // Sorting needs every word as a record. The outgrown tables are reused to store records.
  const outgrown = (slots - FIRST_SLOTS) * SLOT_BYTES;
  const records = wordBytes + distinctWords * RECORD_HEADER_BYTES;
  return FIXED_BYTES + slots * SLOT_BYTES + Math.max(outgrown, records);
}
