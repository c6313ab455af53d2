import type { OffsetList } from "@pairmill/core/internal";
import { findByte } from "../../kernel/find-byte.ts";

/**
 * The starts of the separators in `bytes[from, to)`, taken from the left, in the memory of `list`.
 * The kernel finds their last byte: a call of `indexOf` for each would cost more than a paragraph.
 */
export function findSeparators(
  separator: Uint8Array,
  bytes: Uint8Array,
  from: number,
  to: number,
  list: OffsetList,
): Uint32Array {
  const last = separator.length - 1;
  list.length = 0;
  const candidates = findByte(separator[last], bytes, from, to, list);
  const { items } = list;
  let found = 0;
  for (let index = 0, free = from; index < candidates; index++) {
    const start = items[index] - separator.length;
    if (start < free) continue;
    let same = 0;
    while (same < last && bytes[start + same] === separator[same]) same++;
    if (same < last) continue;
    free = items[index];
    items[found++] = start;
  }
  return items.subarray(0, found);
}
