// Lists the symbols of the scanned text with their places, from which the host works out offsets.

import { allocate } from "../heap";
import { nextWords, textAddress, WORD_BOUNDS } from "../scan/scanner";
import { encodeWithoutMerges } from "./look-up";
import { toSizedSymbols } from "./symbols";

const ENTRY_BYTES: usize = 12;

let list: usize = 0;
let ids: usize = 0;
let sizes: usize = 0;
let capacity: u32 = 0;

/** Returns the address of the list, for a text of this many bytes. */
export function reserveSymbols(bytes: u32): usize {
  if (bytes >= capacity) {
    capacity = max(bytes + 1, capacity * 2);
    list = allocate(capacity * ENTRY_BYTES);
    ids = allocate(capacity << 2);
    sizes = allocate(capacity << 2);
  }
  return list;
}

/**
 * Writes the id, start and end of each symbol, as u32, and returns their number. A word that is a
 * token as a whole is one symbol. `base` is added to the positions.
 */
export function listSymbols(base: u32): u32 {
  let entry = list;
  for (let words = nextWords(); words > 0; words = nextWords()) {
    for (let i: u32 = 0; i < words; i++) {
      let at = load<u32>(WORD_BOUNDS + (i << 2));
      const length = load<u32>(WORD_BOUNDS + (i << 2), 4) - at;
      store<u32>(sizes, length);
      let count = encodeWithoutMerges(textAddress() + at, length, ids);
      if (count < 0) count = toSizedSymbols(textAddress() + at, length, ids, sizes);
      for (let n = 0; n < count; n++, entry += ENTRY_BYTES) {
        store<u32>(entry, load<u32>(ids + (n << 2)));
        store<u32>(entry, base + at, 4);
        at += load<u32>(sizes + (n << 2));
        store<u32>(entry, base + at, 8);
      }
    }
  }
  return <u32>((entry - list) / ENTRY_BYTES);
}
