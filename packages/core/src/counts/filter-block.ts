import { BlockReader, type BlockWriter } from "./block.ts";

/** The words of a block that pass a test. The result is in `out`, and valid until its next use. */
export function filterBlock(
  block: Uint8Array,
  out: BlockWriter,
  keeps: (reader: BlockReader) => boolean,
): Uint8Array {
  for (const reader = new BlockReader(block); reader.next(); ) {
    if (keeps(reader)) out.add(block, reader.start, reader.end, reader.count);
  }
  return out.take();
}
