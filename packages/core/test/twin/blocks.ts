// Between the tests' strings and maps and the product's batches and blocks.
import { BlockReader, BlockWriter } from "../../src/counts/block.ts";

export function batchOf(documents) {
  const parts = documents.map((text) => Buffer.from(text));
  let end = 0;
  const ends = Uint32Array.from(parts, (part) => {
    end += part.length;
    return end;
  });
  return { bytes: new Uint8Array(Buffer.concat(parts)), ends };
}

/** In byte order, which latin1 strings of the bytes share. */
export function sortedEntries(counts) {
  const keyed = [...counts].map((entry) => [Buffer.from(entry[0]).latin1Slice(), entry]);
  return keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}

export function* blocksOf(counts, wordsPerBlock = 1000) {
  const writer = new BlockWriter();
  let words = 0;
  for (const [word, count] of sortedEntries(counts)) {
    const bytes = Buffer.from(word);
    writer.add(bytes, 0, bytes.length, count);
    if (++words % wordsPerBlock === 0) yield writer.take();
  }
  yield writer.take();
}

export async function entriesOf(blocks) {
  const entries = [];
  for await (const block of blocks) {
    const bytes = Buffer.from(block);
    for (const reader = new BlockReader(block); reader.next(); ) {
      entries.push([bytes.toString("utf8", reader.start, reader.end), reader.count]);
    }
  }
  return entries;
}

export function documentsOf({ bytes, ends }) {
  const buffer = Buffer.from(bytes);
  return Array.from(ends, (end, i) => buffer.toString("utf8", ends[i - 1] ?? 0, end));
}
