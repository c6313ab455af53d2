// hyparquet decodes whatever the numbers of a delta-encoded page say, so damage there would give other
// texts, empty ones or a huge allocation. A page is checked here first.
//
// A run of deltas is: values per block, miniblocks per block, count, first value. Each block then has
// its least delta, a bit width for each miniblock, and the miniblocks.

import { deltaBinaryUnpack } from "hyparquet/src/delta.js";
import { readVarInt } from "hyparquet/src/thrift.js";

type Cursor = Parameters<typeof readVarInt>[0];

/** What a page holds once it is decoded. */
export interface DeltaSizes {
  values: number;
  /** Texts that share prefixes may take far more than their page does. */
  textBytes: number;
}

/** `cursor` is at a page's values, of which there are at most `most`. It ends up after them. */
export function checkDeltas(
  cursor: Cursor,
  encoding: string,
  most: number,
  integerBits: number,
): DeltaSizes {
  if (encoding === "DELTA_BINARY_PACKED") {
    return { values: skipDeltas(cursor, most, integerBits), textBytes: 0 };
  }
  const prefixes = encoding === "DELTA_BYTE_ARRAY" ? readLengths(cursor, most) : undefined;
  const suffixes = readLengths(cursor, most);
  if (prefixes && prefixes.length !== suffixes.length) throw impossible("count");
  let [previous, textBytes] = [0, 0];
  for (const [index, suffix] of suffixes.entries()) {
    const prefix = prefixes?.[index] ?? 0;
    if (suffix < 0 || prefix < 0 || prefix > previous) throw impossible("length");
    previous = prefix + suffix;
    textBytes += previous;
    cursor.offset += suffix;
  }
  return { values: suffixes.length, textBytes };
}

function readLengths(cursor: Cursor, most: number): Int32Array {
  const start = { ...cursor };
  const lengths = new Int32Array(skipDeltas(cursor, most, 32));
  deltaBinaryUnpack(start, lengths.length, lengths);
  return lengths;
}

/** Moves past a run of deltas, and returns its count. */
function skipDeltas(cursor: Cursor, most: number, bits: number): number {
  const [blockValues, miniblocks, count] = [1, 2, 3, 4].map(() => readVarInt(cursor));
  const miniblockValues = blockValues / miniblocks;
  if (!(miniblockValues > 0 && miniblockValues % 8 === 0)) throw impossible("block size");
  if (count < 0 || count > most) throw impossible("count");
  for (let left = count - 1; left > 0; ) {
    readVarInt(cursor);
    const widths = cursor.offset;
    cursor.offset += miniblocks;
    for (let index = 0; index < miniblocks && left > 0; index++, left -= miniblockValues) {
      const width = cursor.view.getUint8(widths + index);
      if (width > bits) throw impossible("bit width");
      cursor.offset += (miniblockValues * width) / 8;
    }
  }
  return count;
}

function impossible(what: string): Error {
  return new Error(`a page's deltas have an impossible ${what}`);
}
