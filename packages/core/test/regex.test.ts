import fc from "fast-check";
import { expect, test } from "vitest";
import { PATTERN_NAMES, patternSplits } from "../src/words/patterns.ts";
import { createRegexSplitter } from "../src/words/regex.ts";
import { isolate } from "../src/words/splits.ts";
import { awkwardText } from "./twin/awkward.ts";
import { batchOf, documentsOf } from "./twin/blocks.ts";
import { digest, everyChar, recorded } from "./twin/text-rules.ts";
import { twinWords } from "./twin/words.ts";

const splitterOf = (regex: string) => createRegexSplitter([isolate(regex)]);
const split = (regex: string, ...documents: string[]) =>
  documentsOf(splitterOf(regex)(batchOf(documents)));

test.each(Object.entries(recorded.wordLengths))("%s splits as in Hugging Face", (regex, answer) => {
  const splitter = splitterOf(regex);
  const lengths = recorded.texts.map((text) =>
    documentsOf(splitter(batchOf([text]))).map((word) => [...word].length),
  );
  expect(lengths.map((list) => list.join(" "))).toEqual(answer.split(","));
});

const everything = batchOf([everyChar().join("")]);

test.each(Object.entries(recorded.setDigests))(
  "%s holds the same code points as in Hugging Face",
  (set, answer) => {
    const words = documentsOf(splitterOf(`${set}+`)(everything));
    const lengths = words.map((word) => {
      let length = 0;
      for (const _ of word) length++;
      return length;
    });
    expect(digest(lengths.join(" "))).toBe(answer);
  },
);

const KEEPING_PATTERNS = PATTERN_NAMES.filter((pattern) => pattern !== "whitespace");

test.each(KEEPING_PATTERNS)("the spelling of %s gives its words", (pattern) => {
  const splitter = createRegexSplitter(patternSplits(pattern));
  fc.assert(
    fc.property(fc.array(awkwardText), (documents) => {
      expect(documentsOf(splitter(batchOf(documents)))).toEqual(twinWords(documents, { pattern }));
    }),
  );
});

test("text between matches is a word, and no word is empty or spans two documents", () => {
  expect(split("\\d+", "a1", "", "2bc3")).toEqual(["a", "1", "2", "bc", "3"]);
  expect(split("(?<=a)b", "a", "bc")).toEqual(["a", "bc"]);
});

test("a regex may tell thousands of characters apart", () => {
  const words = Array.from({ length: 1000 }, (_, i) =>
    String.fromCodePoint(0x4e00 + i, 0x20000 + i),
  );
  expect(split(words.join("|"), words.join(""))).toEqual(words);
});

test("a word of megabytes stays whole", () => {
  const batch = batchOf([`${"a𐐨".repeat(1_000_000)} b`]);
  expect([...createRegexSplitter(patternSplits("o200k"))(batch).ends]).toEqual([
    5_000_000, 5_000_002,
  ]);
});

test("a word that overflows the engine's stack is reported", () => {
  const splitter = splitterOf("(?:(?>a)|bc)+d?");
  expect(() => splitter(batchOf(["a".repeat(10_000_000)]))).toThrow(
    expect.objectContaining({ code: "LIMIT_EXCEEDED", hint: expect.stringContaining("`pattern`") }),
  );
});

test.each([
  ["(.)\\1", "backreference"],
  ["(a)\\g<1>", "subexpression call"],
  ["a\\Kb", "\\K"],
  ["\\Ga", "\\G"],
  ["\\X", "\\X"],
  ["\\y", "grapheme boundary"],
  ["(?~ab)", "absence operator"],
  ["a(*FAIL)", "callout"],
  ["(?x)a b", "(?x)"],
  ["\\p{InBasicLatin}", "\\p{InBasicLatin}"],
  ["(?i)ß", '"ß" would equal "ss"'],
  ["(?i)s(?:s)", '"ß" would equal "ss"'],
  ["(?i)[\\p{L}]", '"ß" would equal "ss"'],
  ["(?:|a)*", "can be empty"],
  ["a{2}?", "{2}?"],
  ["(?<=a++)b", "possessive"],
  ["(?<=a\\z)", "\\z or \\Z inside a lookbehind"],
  ["(?<!(?<!a))b", "lookaround inside a lookbehind"],
  ["(?=ab\\Z)a", "lookahead that must reach"],
  ["(?<=a*b?)c", "all optional"],
  ["[a-[b]c]", "hyphen"],
  ["\\B.+", "leading .*"],
])("%s is refused by name", (regex, construct) => {
  expect(() => splitterOf(regex)).toThrow(
    expect.objectContaining({ code: "UNSUPPORTED", message: expect.stringContaining(construct) }),
  );
});

test.each(["(a", "a)", "[a", "*a", "[z-a]", "\\", "\ud800"])("%j cannot be read", (regex) => {
  expect(() => splitterOf(regex)).toThrow(expect.objectContaining({ code: "INVALID_OPTION" }));
});
