// Cuts text that nothing splits between the symbols that no merge joins, so that the cache sees
// short words. src/tokenizer/joins.ts says why that is exact, and fills the bits.

import { starts, text, WINDOW } from "../scan/text";
import { isKnown, sizeAt, symbolAt } from "./symbols";

const HASH_BITS: u32 = 21;

/** Call it after `scan`. */
export function cutUnjoined(length: u32, joinBits: usize, knowsAll: bool): void {
  const bytes = text;
  const bitmap = starts;
  let at = sizeAt(bytes);
  let left = symbolAt(bytes, at);
  while (at < length) {
    // The cuts of one window gather in a register.
    const word = bitmap + ((at / WINDOW) << 3);
    const end = min((at | (WINDOW - 1)) + 1, length);
    let cuts: u64 = 0;
    while (at < end) {
      let size: u32 = 1;
      let right = <u32>load<u8>(bytes + at);
      if (right >= 0x80) {
        size = inline.always(sizeAt(bytes + at));
        right = inline.always(symbolAt(bytes + at, size));
      }
      const hash = (((left * 0x9e3779b1) >> (32 - HASH_BITS)) + right) & ((1 << HASH_BITS) - 1);
      const isApart = ~(<u32>load<u8>(joinBits + (hash >> 3)) >> (hash & 7)) & 1;
      if (knowsAll || isKnown(right)) cuts |= (<u64>isApart) << (at % WINDOW);
      left = right;
      at += size;
    }
    store<u64>(word, load<u64>(word) | cuts);
  }
}
