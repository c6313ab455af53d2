import { expect, it } from "vitest";
import { countingBytes } from "../src/counts/memory.ts";
import { WordCounter } from "../src/counts/word-counter.ts";
import { wordSettings } from "../src/words/settings.ts";

// The table doubles between the first two sizes, and the last one's words outgrow the old tables.
it.for([
  [390_000, 8],
  [396_000, 8],
  [1000, 8],
  [150_000, 100],
])("the memory model matches the kernel at %i distinct words of %i bytes", ([words, length]) => {
  const counter = new WordCounter(wordSettings({ pattern: "whitespace" }));
  for (let first = 0; first < words; first += 1000) {
    const texts = Array.from({ length: 1000 }, (_, i) => `${first + i} `.padStart(length + 1, "x"));
    const bytes = Buffer.from(texts.join(""));
    counter.add({ bytes, ends: Uint32Array.of(bytes.length) });
  }
  for (const _ of counter.drain()) expect(counter.distinctWords).toBe(words);
  // The arena grows by 2 MiB at a time.
  expect(Math.abs(countingBytes(words, words * length) - counter.memoryBytes)).toBeLessThan(
    2 ** 21,
  );
});
