import fc from "fast-check";
import { expect, test } from "vitest";
import { createCutTest, cutContextBytes } from "../src/words/cuts.ts";
import { PATTERN_NAMES } from "../src/words/patterns.ts";
import { type WordOptions, wordSettings } from "../src/words/settings.ts";
import { awkwardText } from "./twin/awkward.ts";
import { documentsOf } from "./twin/blocks.ts";
import { twinWords } from "./twin/words.ts";

/** A function that cuts text at every cut, showing the test only the context it asks for. */
function cutter(options: WordOptions): (text: string | Buffer) => string[] {
  const settings = wordSettings(options);
  const isCut = createCutTest(settings);
  const context = cutContextBytes(settings);
  return (text) => {
    const bytes = Buffer.from(text);
    const cuts = [...bytes.keys()].filter((at) =>
      isCut(bytes.subarray(Math.max(0, at - context), at + context), Math.min(at, context)),
    );
    return documentsOf({ bytes, ends: Uint32Array.of(...cuts, bytes.length) });
  };
}

test.each(
  PATTERN_NAMES.flatMap((pattern) => [undefined, "nfc", "nfkc"].map((form) => [pattern, form])),
)("cutting never changes the words of %s, normalized by %s", (pattern, normalize) => {
  const options = { pattern, normalize, specials: ["s t", "\n/", "1234567 "] };
  const cut = cutter(options);
  fc.assert(
    fc.property(awkwardText, (text) => {
      expect(twinWords(cut(text), options)).toEqual(twinWords([text], options));
    }),
    { numRuns: 150 },
  );
});

test.each([
  ["o200k", "it's| 20|.5|%\n|Next|\n/x| 中文|。中文"],
  ["gpt2", "it's| 20|.5|%|\nNext|\n/x| 中文|。中文"],
  ["whitespace", "it's| |20.5%|\n|中文。"],
  ["deepseek3", "it|'s| |20|.|5|%\n|Next|\n|/x| |中文|。|中文"],
])("%s has its cuts in %j", (pattern, marked) => {
  expect(cutter({ pattern })(marked.replaceAll("|", "")).join("|")).toBe(marked);
});

test("neighbours are judged as they will be once normalized", () => {
  expect(cutter({})("it＇s 5™")).toEqual(["it", "＇s", " 5", "™"]);
  expect(cutter({ normalize: "nfkc" })("it＇s a™")).toEqual(["it＇s", " a™"]);
});

test("a regex is not cut before a letter that a mark may join", () => {
  const cut = cutter({ regex: "[a-z]+", normalize: "nfc" });
  expect(cut("1e\u0301 1ee")).toEqual(["1e\u0301 1", "ee"]);
});

test("there is no cut inside a special, under a regex that runs on RegExp, or in DNA", () => {
  expect(cutter({ specials: ["<end of text>"] })("a<end of text>")).toEqual(["a", "<end of text>"]);
  expect(cutter({ regex: "(?<=ab)c|\\w+" })("a b\nc")).toEqual(["a b\nc"]);
  expect(cutter({})("ACGTTGCA")).toEqual(["ACGTTGCA"]);
});

test.each(["80", "c3", "c0af", "e4b8", "e08080", "eda080", "f4908080", "ff", "8080808080"])(
  "there is no cut beside the invalid bytes %s",
  (hex) => {
    const cut = cutter({ pattern: "whitespace" });
    expect(cut(Buffer.from(`20${hex}20`, "hex"))).toHaveLength(1);
    expect(cut(Buffer.from(`${hex}20${hex}`, "hex"))).toHaveLength(1);
  },
);
