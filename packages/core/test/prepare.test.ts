import fc from "fast-check";
import { expect, test } from "vitest";
import { textPipelineOf } from "../src/pipeline/pipeline.ts";
import { createPreparer } from "../src/pipeline/prepare.ts";
import { stagesOf } from "../src/pipeline/stages.ts";
import { Markers } from "../src/words/markers.ts";
import { type WordOptions, wordSettings } from "../src/words/settings.ts";
import { batchOf, documentsOf } from "./twin/blocks.ts";
import { twinWords } from "./twin/words.ts";

function preparerFor(options: WordOptions) {
  const settings = wordSettings(options);
  return createPreparer(stagesOf(textPipelineOf(settings)), settings.specials);
}

const textOf = (chars: string, minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...chars), minLength, maxLength, size: "max" });

test("markers are found leftmost, then longest, and known wherever they span", () => {
  const markerLists = fc.uniqueArray(textOf("abé", 1, 5), { maxLength: 4 });
  fc.assert(
    fc.property(
      markerLists,
      textOf("abéx", 0, 30),
      fc.nat(9),
      fc.nat(9),
      (texts, text, from, cut) => {
        const bytes = Buffer.from(text);
        const to = bytes.length - cut;
        const occurrences = [...bytes.keys()].flatMap((start) =>
          texts
            .map((marker, index) => ({ start, index, length: Buffer.byteLength(marker) }))
            .filter(({ index }) => bytes.indexOf(texts[index], start) === start)
            .sort((a, b) => b.length - a.length),
        );
        const markers = new Markers(texts);
        const start = markers.find(bytes, from, to);
        expect(
          start < 0 ? undefined : { start, index: markers.index, length: markers.length },
        ).toEqual(occurrences.find(({ start, length }) => start >= from && start + length <= to));
        expect([...bytes.keys()].map((at) => markers.touches(bytes, at))).toEqual(
          [...bytes.keys()].map((at) =>
            occurrences.some((o) => o.start < at && at < o.start + o.length),
          ),
        );
      },
    ),
    { numRuns: 1000 },
  );
});

test("a special ends its document, even among a thousand", () => {
  const specials = Array.from({ length: 1000 }, (_, i) => `<|reserved_${i}|>`);
  const prepare = preparerFor({ specials });
  const batch = batchOf(["cat<|reserved_999|>dog<|reserved_1000|>", "<|reser", "ved_1|>"]);
  expect(documentsOf(prepare(batch))).toEqual([
    "cat",
    "dog<|reserved_1000|>",
    "<|reser",
    "ved_1|>",
  ]);
});

test("specials are cut out before normalizing, not after", () => {
  const prepare = preparerFor({ specials: ["<s>"], normalize: "nfkc" });
  expect(documentsOf(prepare(batchOf(["e<s>\u0338＜s＞"])))).toEqual(["e", "\u0338<s>"]);
});

test("a batch that needs nothing is not copied", () => {
  const batch = batchOf(["plain", "naïve বাংলা"]);
  expect(preparerFor({ specials: ["<s>"], normalize: "nfc" })(batch).bytes).toBe(batch.bytes);
});

test("prepared documents are the slow twin's, batch after batch, and the input is kept", () => {
  const options = fc.record({
    specials: fc.uniqueArray(textOf("ab<", 2, 4), { maxLength: 3 }),
    normalize: fc.constantFrom(undefined, "nfc", "nfkc"),
  });
  const batches = fc.array(fc.array(textOf("aaabb<<\u0301\u0323\u0316\u0338ﬁ", 0, 12)), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(options, batches, (options, batches) => {
      const prepare = preparerFor(options);
      for (const documents of batches) {
        const batch = batchOf(documents);
        const prepared = prepare(batch);
        expect(documentsOf(prepared).filter((text) => text !== "")).toEqual(
          twinWords(documents, { ...options, regex: "[^]+" }),
        );
        expect(prepared.ends.at(-1) ?? 0).toBe(prepared.bytes.length);
        expect(batch).toEqual(batchOf(documents));
      }
    }),
    { numRuns: 500 },
  );
});
