// Ends a word between two characters by their classes alone, as SentencePiece's training does.
import { allocate } from "../heap";
import { isContinuation } from "../utf8";
import { boundaries, classAt, classTable, starts, text, WINDOW } from "./text";

/** A byte at `256 * left class + right class`: 1 if a word ends between them. */
export let wordEnds: usize = 0;

/** Makes the scanner split this way. Returns the address of `wordEnds`, for the host to fill. */
export function splitByNeighbours(): usize {
  wordEnds = allocate(256 * 256);
  return wordEnds;
}

export function classTableAddress(): usize {
  return classTable;
}

export function markNeighbours(windows: u32): void {
  const table = wordEnds;
  let address = text;
  let left: u32 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    let bits = load<u64>(boundaries + (window << 3));
    for (let bit: u64 = 0; bit < WINDOW; bit++, address++) {
      if (isContinuation(address)) continue;
      const right = inline.always(classAt(address));
      bits |= (<u64>load<u8>(table + (left << 8) + right)) << bit;
      left = right;
    }
    store<u64>(starts + (window << 3), bits);
  }
}
