// The words that each real way of splitting gives.
import { BlockReader } from "../../src/counts/block.ts";
import { WordCounter } from "../../src/counts/word-counter.ts";
import { splitComponent } from "../../src/pipeline/components/split.ts";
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
  const stage = (standIns) => splits.filter((split) => split.standIns === standIns);
  const pretokenizers = [
    ...stage(false).map(splitComponent),
    { type: "ByteLevel", add_prefix_space: false, trim_offsets: false, use_regex: false },
    ...stage(true).map(splitComponent),
  ];
  const pipeline = { normalizer: null, pre_tokenizer: { type: "Sequence", pretokenizers } };
  return new WordCounter({ ...wordSettings(options), pattern: null, pipeline });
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
