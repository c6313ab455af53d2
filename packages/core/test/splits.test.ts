import fc from "fast-check";
import { expect, test } from "vitest";
import { builtInOf, DEFAULT_DIGITS, patternSplits } from "../src/words/patterns.ts";
import { createRegexSplitter } from "../src/words/regex.ts";
import { isolate } from "../src/words/splits.ts";
import { awkwardText } from "./twin/awkward.ts";
import { countedWords, counterFor, regExpWords } from "./twin/split-words.ts";
import { splitSequences, splitText, twinSplit } from "./twin/splits.ts";

const numRuns = Number(process.env.RUNS ?? 100);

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
  "%s with runs of %i digits is known by name, and gives its regex's words",
  (pattern, digits) => {
    const splits = patternSplits(pattern, digits);
    expect(builtInOf(splits)?.digits).toBe(digits);
    const documents = fc.sample(awkwardText, 200);
    const expected = regExpWords(createRegexSplitter(splits), documents).sort();
    expect(countedWords(counterFor(splits), documents)).toEqual(expected);
  },
);
