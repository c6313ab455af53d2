// Counts as JavaScript values. A word is the latin1 string of its bytes, which sorts in byte order.

import { BlockReader, BlockWriter, type Counts } from "@pairmill/core/internal";
import { bufferOf } from "../../storage/buffer-of.ts";

/** What a word costs in a Map, beyond its bytes. */
export const ENTRY_BYTES = 100;
/** The memory in which words that come in any order are sorted, a part at a time. */
export const SORT_BYTES: number = 2 ** 24;

export type Entry = [word: string, count: number];

export const latin1 = (bytes: Uint8Array): string => bufferOf(bytes).toString("latin1");

/** The entries of each block. */
export async function* entriesOf(counts: Counts): AsyncGenerator<Entry[]> {
  for await (const block of counts) {
    const text = latin1(block);
    const entries: Entry[] = [];
    for (const reader = new BlockReader(block); reader.next(); ) {
      entries.push([text.slice(reader.start, reader.end), reader.count]);
    }
    yield entries;
  }
}

/** The commonest words, commonest first; ties are in byte order. */
export async function topEntries(
  counts: Counts,
  top: number,
): Promise<{ entries: Entry[]; distinctWords: number }> {
  let best: Entry[] = [];
  let [floor, distinctWords] = [0, 0];
  const trim = (): void => {
    best = best.sort((a, b) => b[1] - a[1]).slice(0, top);
    if (best.length === top) floor = best[top - 1][1];
  };
  for await (const entries of entriesOf(counts)) {
    distinctWords += entries.length;
    // A copy, as a slice would keep its whole block alive.
    for (const [word, count] of entries)
      if (count > floor) best.push([latin1(Buffer.from(word, "latin1")), count]);
    if (best.length >= 2 * top) trim();
  }
  trim();
  return { entries: best, distinctWords };
}

export function* sortedBlocks(counts: Map<string, number>): Generator<Uint8Array> {
  const writer = new BlockWriter();
  for (const word of [...counts.keys()].sort()) {
    writer.add(Buffer.from(word, "latin1"), 0, word.length, counts.get(word) ?? 0);
    if (writer.isFull) yield writer.take();
  }
  yield writer.take();
}
