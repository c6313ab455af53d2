// Counts words, then writes them as sorted blocks. Its host is src/counts/word-counter.ts.
import { clearCounts, flushFront, initCounts } from "../count/count-words";
import { reserveDrain, startDrain } from "../count/drain";
import { FRONT_SLOTS } from "../count/front";
import { clearTable, distinctWords, peakBytes } from "../count/table";

export { countWords, cutWordCount, wordCount } from "../count/count-words";
export { nextBlock } from "../count/drain";
export { gatherSome, sortEntries } from "../count/sort";
export { heapTop } from "../heap";
export { splitByNeighbours } from "../scan/neighbours";
export {
  endsAddress,
  initScanner,
  linkAutomaton,
  removeWord,
  reserveAutomaton,
  reserveText,
  scan,
  textAddress,
} from "../scan/scanner";

/** Returns the address at which blocks appear. */
export function initCounter(maxWordBytes: u32, bytesPerBlock: u32): usize {
  initCounts(maxWordBytes);
  return reserveDrain(bytesPerBlock, maxWordBytes);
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
  startDrain();
}

export function clear(): void {
  clearTable();
  clearCounts();
}
