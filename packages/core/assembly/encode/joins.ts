// Cuts text that nothing splits between the symbols that no merge joins, so that the cache sees
// short words. src/tokenizer/joins.ts says why that is exact, and fills the bits.

import { starts, text } from "../scan/text";
import { isKnown, sizeAt, symbolAt } from "./symbols";

const HASH_BITS: u32 = 21;

/** Call it after `scan`. */
export function cutUnjoined(length: u32, joinBits: usize, knowsAll: bool): void {
  const bytes = text;
  const bitmap = starts;
  let size = sizeAt(bytes);
  let left = symbolAt(bytes, size);
  for (let at = size; at < length; at += size) {
    size = sizeAt(bytes + at);
    const right = symbolAt(bytes + at, size);
    const hash = (((left * 0x9e3779b1) ^ right) * 0x85ebca6b) >> (32 - HASH_BITS);
    const isApart = ~(<u32>load<u8>(joinBits + (hash >> 3)) >> (hash & 7)) & 1;
    const cut = isApart & u32(knowsAll || isKnown(right));
    const address = bitmap + (at >> 3);
    store<u8>(address, <u32>load<u8>(address) | (cut << (at & 7)));
    left = right;
  }
}
