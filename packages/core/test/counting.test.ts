import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addCounts } from "../src/counts/add-counts.ts";
import { WordCounter } from "../src/counts/word-counter.ts";
import { PATTERN_NAMES } from "../src/words/patterns.ts";
import { wordSettings } from "../src/words/settings.ts";
import { awkwardText } from "./twin/awkward.ts";
import { batchOf, blocksOf, entriesOf, sortedEntries } from "./twin/blocks.ts";
import { twinCounts } from "./twin/words.ts";

const runs = Number(process.env.RUNS ?? 400);

async function expectTwinCounts(counter, documents, options) {
  counter.add(batchOf(documents));
  const expected = sortedEntries(twinCounts(documents, options));
  expect(counter.words).toBe(expected.reduce((sum, [, count]) => sum + count, 0));
  const actual = await entriesOf(counter.drain());
  // Comparing as text first keeps large cases quick.
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual).toEqual(expected);
}

describe.each(PATTERN_NAMES)("the %s scanner", (pattern) => {
  it("finds its regex's words in awkward documents, at any offset in a window", async () => {
    const counter = new WordCounter(wordSettings({ pattern }));
    const documents = fc.array(awkwardText, { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(fc.nat(64), documents, (offset, texts) =>
        expectTwinCounts(counter, ["x".repeat(offset), ...texts, texts.join("")], { pattern }),
      ),
      { numRuns: runs },
    );
  });

  it("finds them in every short string over one character of each kind", async () => {
    const kinds = [..."aSé中\u03011 \t\u3000\n/'!"];
    let texts = [""];
    for (let i = 0; i < 4; i++) texts = texts.flatMap((text) => kinds.map((kind) => text + kind));
    const counter = new WordCounter(wordSettings({ pattern }));
    await expectTwinCounts(counter, [...texts, texts.join("")], { pattern });
  });

  it("finds them in runs that cross several windows", async () => {
    const counter = new WordCounter(wordSettings({ pattern }));
    const run = fc.tuple(
      fc.constantFrom(..."aA中\u03011٣ \u3000\n/!😀", "'s"),
      fc.constantFrom(1, 2, 63, 64, 150),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(run, { maxLength: 8 }), (parts) =>
        expectTwinCounts(counter, [parts.map(([text, times]) => text.repeat(times)).join("")], {
          pattern,
        }),
      ),
      { numRuns: runs },
    );
  });
});

describe("the counter", () => {
  it("splits around every code point as the regex does", async () => {
    // Between them, these neighbours tell all of o200k's classes apart.
    const counter = new WordCounter(wordSettings({}));
    for (let first = 0; first < 0x110000; first += 0x8000) {
      let text = "";
      for (let point = first; point < first + 0x8000; point++) {
        const char = point >= 0xd800 && point < 0xe000 ? "" : String.fromCodePoint(point);
        text += first < 0x20000 ? `a${char}Ab!!${char}1 ${char}${char}Ab` : `a${char}`;
      }
      await expectTwinCounts(counter, [text], {});
    }
  });

  it("follows specials, normalization, a custom regex and the word limit", async () => {
    const options = fc.record(
      {
        regex: fc.constantFrom("[a-zé]+", " ?[^ a]+"),
        normalize: fc.constantFrom("nfc", "nfkc"),
        specials: fc.constant(["'s", "\n\n"]),
        maxWordBytes: fc.integer({ min: 4, max: 20 }),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(options, fc.array(awkwardText), (chosen, texts) =>
        expectTwinCounts(new WordCounter(wordSettings(chosen)), texts, chosen),
      ),
    );
  });

  it("sorts words that share long prefixes, are prefixes, or end in NUL", async () => {
    const words = Array.from(
      { length: 3000 },
      (_, i) => "!".repeat(i % 90) + "\0".repeat(i % 17) + "?".repeat(i % 3),
    );
    await expectTwinCounts(new WordCounter(wordSettings({})), words, {});
  });

  it("says that it is full before it outgrows its memory", () => {
    const counter = new WordCounter(wordSettings({ pattern: "whitespace" }), 16 << 20);
    let words = 0;
    while (!counter.isFull)
      counter.add(batchOf(Array.from({ length: 10_000 }, () => `w${words++}`)));
    expect(words).toBeGreaterThan(50_000);
    expect(words).toBeLessThan((16 << 20) / 32);
  });
});

describe("adding counts", () => {
  const counts = fc.dictionary(
    fc.string({ unit: fc.constantFrom("a", "\0", "é", "aaaaa"), minLength: 1, maxLength: 4 }),
    fc.integer({ min: 1, max: 2 ** 31 }),
  );

  it("gives each word's weighted sum, rounded half up once", async () => {
    const weight = fc.oneof(fc.constant(1024), fc.nat(5000));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(counts, weight), { maxLength: 9 }), async (sources) => {
        const sums = new Map();
        for (const [source, scaled] of sources) {
          for (const [word, count] of Object.entries(source)) {
            sums.set(word, (sums.get(word) ?? 512n) + BigInt(count) * BigInt(scaled));
          }
        }
        const expected = [...sums].map(([word, sum]) => [word, Number(sum / 1024n)]);
        const sum = addCounts(
          sources.map(([source]) => blocksOf(Object.entries(source), 3)),
          sources.map(([, scaled]) => scaled / 1024),
        );
        expect(await entriesOf(sum)).toEqual(
          sortedEntries(expected.filter(([, count]) => count > 0)),
        );
      }),
    );
  });

  it("is exact up to 2^53 and refuses more", async () => {
    const add = (a, b) => entriesOf(addCounts([blocksOf([["w", a]]), blocksOf([["w", b]])]));
    expect(await add(2 ** 52, 2 ** 52 - 1)).toEqual([["w", 2 ** 53 - 1]]);
    await expect(add(2 ** 52, 2 ** 52)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  });
});
