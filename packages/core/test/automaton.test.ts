import fc from "fast-check";
import { expect, test } from "vitest";
import { PairmillError } from "../src/error.ts";
import { createCutTest } from "../src/words/cuts.ts";
import { engineFor } from "../src/words/engine.ts";
import { patternSplits } from "../src/words/patterns.ts";
import { createRegexSplitter } from "../src/words/regex.ts";
import { isolate, type Split } from "../src/words/splits.ts";
import { awkwardText } from "./twin/awkward.ts";
import { documentsOf } from "./twin/blocks.ts";
import { countedWords, counterFor, regExpWords } from "./twin/split-words.ts";
import { splitSequences, splitText } from "./twin/splits.ts";

const numRuns = Number(process.env.RUNS ?? 40);

const [GPT2] = patternSplits("gpt2");
const [O200K] = patternSplits("o200k");
const SHAPES: Record<string, Split[]> = {
  smollm2: [isolate("\\p{N}"), GPT2],
  falcon: [
    { ...isolate("[[:punct:]]"), behavior: "Contiguous" },
    GPT2,
    { ...isolate("\\p{N}"), behavior: "Contiguous", standIns: true },
    { ...isolate("[0-9][0-9][0-9]"), standIns: true },
  ],
  kimi: [isolate(`\\p{Han}+|${O200K.regex.replaceAll("\\p{M}]", "\\p{M}&&[^\\p{Han}]]")}`)],
  superwords: [isolate(String.raw`\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)`)],
  sentencepiece: [isolate("▁+[^▁]*")],
};

function compiles(splits: Split[]): boolean {
  try {
    return engineFor(splits).type === "automaton";
  } catch (error) {
    // Some generated regexes have a quirk that is refused.
    if (error instanceof PairmillError && error.code === "UNSUPPORTED") return false;
    throw error;
  }
}

/** Cuts each text at every safe cut. */
function cutAll(splits: Split[], texts: string[]): string[] {
  const isCut = createCutTest({ splits, normalize: null, specials: [] });
  return texts.flatMap((text) => {
    const bytes = Buffer.from(text);
    const cuts = [...bytes.keys()].filter((at) => isCut(bytes, at));
    return documentsOf({ bytes, ends: Uint32Array.of(...cuts, bytes.length) });
  });
}

function expectRegExpWords(splits: Split[], documents: string[]): void {
  const splitter = createRegexSplitter(splits);
  const words = regExpWords(splitter, documents);
  expect(regExpWords(splitter, cutAll(splits, documents))).toEqual(words);
  expect(countedWords(counterFor(splits), documents)).toEqual(words.sort());
}

test("the tables give RegExp's words for any splits, and their cuts change none", () => {
  // This many documents fill a block, which the kernel runs in lanes.
  const samples = [1, 2, 3, 4].map((seed) => fc.sample(splitText, { numRuns: 400, seed }));
  const documents = fc.constantFrom(...samples);
  fc.assert(fc.property(splitSequences(true).filter(compiles), documents, expectRegExpWords), {
    numRuns,
  });
});

test.each(Object.entries(SHAPES))(
  "%s compiles, can be cut, and gives RegExp's words",
  (_, splits) => {
    expect(compiles(splits)).toBe(true);
    expect(cutAll(splits, ["In 1948▁they met."]).length).toBeGreaterThan(1);
    const documents = fc.sample(awkwardText, { numRuns: 200, seed: 1 });
    expectRegExpWords(splits, [...documents, documents.join("▁")]);
  },
);

test("a word may depend on text that is megabytes away, on either side", () => {
  const counter = counterFor([isolate("a+b|a{1,7}")], { maxWordBytes: 2 ** 24 });
  const run = "a".repeat(7 * 160_000);
  const words = countedWords(counter, [`${run}b${run}aa`]);
  expect(words).toHaveLength(160_002);
  expect([...new Set(words)].map((word) => word.length)).toEqual([2, 7, run.length + 1]);
});

test("a regex on which RegExp takes exponential time is no trouble", () => {
  const words = countedWords(counterFor([isolate("(?:a+)+b|a")]), ["a".repeat(100_000)]);
  expect(words).toHaveLength(100_000);
});

test.each(
  [
    ["(?<=ab)c", "looks behind by more than a character"],
    ["c{1,3000}", "over 2048 steps"],
    ["[ac]{12}a|c", "4096 rows"],
    [
      String.fromCodePoint(...Array.from({ length: 300 }, (_, i) => 0x61 + 1000 * +(i > 2) + i)),
      "256 kinds",
    ],
  ].map(([regex, reason]) => ({ regex, reason })),
)("RegExp takes over past the limit: $reason", ({ regex, reason }) => {
  const splits = [isolate(regex)];
  expect(engineFor(splits)).toEqual({ type: "regexp", reason: expect.stringContaining(reason) });
  expectRegExpWords(splits, ["abc cc abcc"]);
});
