import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { chunkText, train, truncateText } from "../../src/index.ts";
import { fromSentencePiece } from "../../src/sentencepiece.ts";

const PARTS = [..."ab 1\n中😀", "the ", "  ", "e\u0301", "ﬁ", "<s>", "'s"];
const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 700, size: "max" });
const SAMPLE = fc.sample(texts, { numRuns: 9, seed: 1 }).map((parts) => parts.join(""));
const SETTINGS = { vocabSize: 330, bosToken: "<s>", addBos: true };
const TOKENIZERS = {
  bytes: await train(SAMPLE, SETTINGS),
  normalizing: await train(SAMPLE, { ...SETTINGS, normalize: "nfkc", pattern: "whitespace" }),
  sentencepiece: fromSentencePiece(
    readFileSync(new URL("../fixtures/sentencepiece/llama.model", import.meta.url)),
  ),
};
const options = fc.record({ allowSpecial: fc.boolean(), postProcess: fc.boolean() });

describe.each(Object.entries(TOKENIZERS))("with a %s tokenizer", (_name, tokenizer) => {
  it("a truncated text keeps to the budget, and uses nearly all of it", () => {
    const budgets = fc.integer({ min: 1, max: 300 });
    const property = fc.property(texts, budgets, options, (parts, most, given) => {
      const text = parts.join("");
      const start = truncateText(tokenizer, text, most, given);
      expect(text.startsWith(start) && start.isWellFormed()).toBe(true);
      expect(tokenizer.count(start, given)).toBeLessThanOrEqual(most);
      if (tokenizer.count(text, given) <= most) expect(start).toBe(text);
      else expect(tokenizer.count(start, given)).toBeGreaterThan(most - 8);
    });
    fc.assert(property, { numRuns: 60 });
  });

  it("chunks cover the text in order, each within the budget", () => {
    const sizes = fc.record({ most: fc.integer({ min: 12, max: 90 }), overlap: fc.nat(10) });
    const property = fc.property(texts, sizes, options, (parts, { most, overlap }, given) => {
      const whole = parts.join("");
      let before = { start: -1, end: 0 };
      for (const { text, start, end } of chunkText(tokenizer, whole, most, { ...given, overlap })) {
        expect(text === whole.slice(start, end) && text.isWellFormed()).toBe(true);
        expect(tokenizer.count(text, given)).toBeLessThanOrEqual(most);
        expect(start > before.start && end > before.end).toBe(true);
        expect(overlap > 0 ? start <= before.end : start === before.end).toBe(true);
        before = { start, end };
      }
      expect(before.end).toBe(whole.length);
    });
    fc.assert(property, { numRuns: 20 });
  });
});

const BYTES = await train(["a"], { vocabSize: 256 });

it("chunks overlap by the tokens asked for, or by none where a character needs the room", () => {
  const textsOf = (text) => chunkText(BYTES, text, 4, { overlap: 2 }).map((chunk) => chunk.text);
  expect(textsOf("abcdefg")).toEqual(["abcd", "cdef", "efg"]);
  expect(textsOf("abcd😀e")).toEqual(["abcd", "😀", "e"]);
});

it("truncating encodes no more of a long text than of a short one", () => {
  const encoded = vi.spyOn(BYTES, "encodeWithOffsets");
  expect(truncateText(BYTES, "word ".repeat(1e6), 7)).toBe("word wo");
  expect(encoded.mock.calls.map(([text]) => text).join("").length).toBeLessThan(1000);
  encoded.mockRestore();
});

it("a budget that cannot hold one character, the overlap or BOS is refused", () => {
  expect(truncateText(BYTES, "😀", 3)).toBe("");
  expect(() => chunkText(BYTES, "a😀", 3)).toThrow(/character at index 1/);
  expect(() => chunkText(BYTES, "abc", 2, { overlap: 2 })).toThrow(/overlap/);
  expect(() => truncateText(TOKENIZERS.bytes, "a", 0, { postProcess: true })).toThrow(/maxTokens/);
});
