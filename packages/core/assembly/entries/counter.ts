// Counts words, then writes them as sorted blocks. Its host is src/counts/word-counter.ts.
import { RECORD_HEADER } from "../count/arena";
import { clearCounts, flushFront, initCounts } from "../count/count-words";
import { FRONT_SLOTS } from "../count/front";
import { entriesEnd, startGathering } from "../count/sort";
import { COUNT, clearTable, distinctWords, peakBytes, REST, SLOT, slots } from "../count/table";
import { allocate } from "../heap";
import { writeVarint } from "../varint";

export { countWords, cutWordCount, wordCount } from "../count/count-words";
export { gatherSome, sortEntries } from "../count/sort";
export { heapTop } from "../heap";
export {
  endsAddress,
  initScanner,
  removeWord,
  reserveText,
  scan,
  textAddress,
} from "../scan/scanner";

const TOUCH_AHEAD: u32 = 64 * SLOT;

let block: usize = 0;
let blockBytes: u32 = 0;
let nextEntry: usize = 0;

/** Returns the address at which blocks appear. */
export function initCounter(maxWordBytes: u32, bytesPerBlock: u32): usize {
  initCounts(maxWordBytes);
  blockBytes = bytesPerBlock;
  block = allocate(blockBytes + maxWordBytes + 32);
  return block;
}

export function peakBytesAfter(newWords: u32): f64 {
  return peakBytes(newWords + FRONT_SLOTS);
}

/** A lower bound while counting: it leaves out the short words in the front table. */
export function distinctWordCount(): u32 {
  return distinctWords;
}

/** Ends counting. */
export function startDraining(): void {
  flushFront();
  nextEntry = slots;
  startGathering();
}

/** Writes the next block (see src/counts/block.ts) and returns its length; 0 at the end. */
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
    out = writeVarint(out + length, load<u32>(entry, COUNT));
  }
  nextEntry = entry;
  return out - block;
}

export function clear(): void {
  clearTable();
  clearCounts();
}
