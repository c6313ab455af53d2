// Writes the table as sorted blocks (see src/counts/block.ts).
import { allocate } from "../heap";
import { writeVarint } from "../varint";
import { RECORD_HEADER } from "./arena";
import { entriesEnd, startGathering } from "./sort";
import { countAt, REST, SLOT, slots } from "./table";

const TOUCH_AHEAD: u32 = 64 * SLOT;

let block: usize = 0;
let blockBytes: u32 = 0;
let nextEntry: usize = 0;

/** Returns the address at which blocks appear. */
export function reserveDrain(bytesPerBlock: u32, maxWordBytes: u32): usize {
  blockBytes = bytesPerBlock;
  block = allocate(blockBytes + maxWordBytes + 32);
  return block;
}

export function startDrain(): void {
  nextEntry = slots;
  startGathering();
}

/** Writes the next block of the sorted table, and returns its length; 0 at the end. */
export function nextBlock(): u32 {
  let out = block;
  let entry = nextEntry;
  for (; entry < entriesEnd && out < block + blockBytes; entry += SLOT) {
    if (entry % TOUCH_AHEAD === 0) {
      // Records are scattered, so loading many at once overlaps their cache misses.
      for (let ahead = entry; ahead < min(entry + TOUCH_AHEAD, entriesEnd); ahead += SLOT) {
        store<u32>(ahead, load<u32>(load<u32>(ahead, REST)));
      }
    }
    const record = load<u32>(entry, REST);
    const length = load<u32>(record);
    out = writeVarint(out, length);
    for (let i: u32 = 0; i < length; i += 16)
      v128.store(out + i, v128.load(record + i, RECORD_HEADER));
    out = writeVarint(out + length, countAt(entry));
  }
  nextEntry = entry;
  return out - block;
}
