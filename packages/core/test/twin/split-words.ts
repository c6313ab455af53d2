// The words that each real way of splitting gives.
import { BlockReader } from "../../src/counts/block.ts";
import { WordCounter } from "../../src/counts/word-counter.ts";
import { wordSettings } from "../../src/words/settings.ts";
import { batchOf } from "./blocks.ts";

// A word may end inside a character, so words are compared with one Latin-1 character a byte.

export function regExpWords(splitter, documents) {
  const { bytes, ends, removed } = splitter(batchOf(documents));
  const text = Buffer.from(bytes).latin1Slice();
  const isRemoved = new Set(removed);
  return [...ends].flatMap((end, i) => {
    const start = ends[i - 1] ?? 0;
    return isRemoved.has(start) ? [] : [text.slice(start, end)];
  });
}

export function counterFor(splits, options = {}) {
  return new WordCounter({ ...wordSettings(options), splits });
}

/** The kernel's words, sorted. */
export function countedWords(counter, documents) {
  counter.add(batchOf(documents));
  const words = [];
  for (const block of counter.drain()) {
    for (const reader = new BlockReader(block); reader.next(); ) {
      const word = Buffer.from(reader.word).latin1Slice();
      for (let i = 0; i < reader.count; i++) words.push(word);
    }
  }
  return words;
}
