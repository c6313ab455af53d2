import fc from "fast-check";
import { expect, test } from "vitest";
import { BlockReader } from "../src/counts/block.ts";
import { WordCounter } from "../src/counts/word-counter.ts";
import { builtInOf, DEFAULT_DIGITS, patternSplits } from "../src/words/patterns.ts";
import { createRegexSplitter } from "../src/words/regex.ts";
import { wordSettings } from "../src/words/settings.ts";
import { isolate } from "../src/words/splits.ts";
import { awkwardText } from "./twin/awkward.ts";
import { batchOf } from "./twin/blocks.ts";
import { splitSequences, splitText, twinSplit } from "./twin/splits.ts";

const numRuns = Number(process.env.RUNS ?? 100);

// A word may end inside a character, so words are compared with one Latin-1 character a byte.

function regExpWords(splitter, documents) {
  const { bytes, ends, removed } = splitter(batchOf(documents));
  const text = Buffer.from(bytes).latin1Slice();
  const isRemoved = new Set(removed);
  return [...ends].flatMap((end, i) => {
    const start = ends[i - 1] ?? 0;
    return isRemoved.has(start) ? [] : [text.slice(start, end)];
  });
}

function counterFor(splits, options = {}) {
  return new WordCounter({ ...wordSettings(options), splits });
}

/** The kernel's words, sorted. */
function countedWords(counter, documents) {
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

test("a sequence of splits gives the twin's words, on RegExp and in the kernel", () => {
  fc.assert(
    fc.property(
      splitSequences(false),
      fc.array(splitText, { minLength: 30 }),
      (splits, documents) => {
        const expected = twinSplit(documents, splits);
        expect(regExpWords(createRegexSplitter(splits), documents)).toEqual(expected);
        expect(countedWords(counterFor(splits), documents)).toEqual(expected.sort());
      },
    ),
    { numRuns: numRuns / 2 },
  );
});

test("a word that ends inside a character can be counted in pieces", () => {
  const counter = counterFor([{ ...isolate("²"), standIns: true }], { maxWordBytes: 4 });
  expect(countedWords(counter, ["abcd²"])).toEqual(["abcd", "\xb2", "\xc2"]);
});

test.each(Object.keys(DEFAULT_DIGITS).flatMap((name) => [1, 2, 3].map((digits) => [name, digits])))(
  "%s with runs of %i digits takes the built-in path, and gives its regex's words",
  (pattern, digits) => {
    const splits = patternSplits(pattern, digits);
    expect(builtInOf(splits)?.digits).toBe(digits);
    const documents = fc.sample(awkwardText, 200);
    const expected = regExpWords(createRegexSplitter(splits), documents).sort();
    expect(countedWords(counterFor(splits), documents)).toEqual(expected);
  },
);
