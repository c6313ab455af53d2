import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { train } from "../src/index.ts";
import { PATTERN_NAMES } from "../src/words/patterns.ts";
import { awkwardText } from "./twin/awkward.ts";
import { twinTrain } from "./twin/merges.ts";
import { seeded } from "./twin/seeded.ts";

const idMerges = (tokenizer) => {
  const { vocab, merges } = tokenizer.toJSON().model;
  return merges.map((pair) => pair.map((token) => vocab[token]));
};
const tokensOf = (tokenizer) =>
  Array.from({ length: tokenizer.vocabSize }, (_, id) => tokenizer.decode([id]));

describe("train", () => {
  it("gives the slow twin's tokenizer for any pattern and options", async () => {
    const options = fc.record(
      {
        pattern: fc.constantFrom(...PATTERN_NAMES),
        normalize: fc.constantFrom("nfc", "nfkc"),
        alphabet: fc.constantFrom("bytes", "chars"),
        specials: fc.constant(["'s", "the"]),
        eosToken: fc.constant("..."),
        maxWordBytes: fc.integer({ min: 4, max: 30 }),
        maxTokenBytes: fc.integer({ min: 2, max: 12 }),
        minFrequency: fc.integer({ min: 1, max: 3 }),
        vocabSize: fc.integer({ min: 260, max: 330 }),
      },
      { requiredKeys: ["vocabSize"] },
    );
    await fc.assert(
      fc.asyncProperty(fc.array(awkwardText, { maxLength: 4 }), options, async (texts, chosen) => {
        const documents = ["ab", ...texts];
        expect(idMerges(await train(documents, chosen))).toEqual(
          twinTrain(documents, chosen).merges,
        );
      }),
      { numRuns: 60 },
    );
  });

  it("gives one tokenizer for strings, bytes and async texts, in any order", async () => {
    async function* reversed() {
      yield Buffer.from("tu rs pq tu rs pq");
    }
    const options = { pattern: "whitespace" };
    const files = (await train(["pq rs tu pq rs tu"], options)).toFiles();
    expect((await train(reversed(), options)).toFiles()).toEqual(files);
  });

  it("cuts a text that is longer than a batch without changing its words", async () => {
    const long = await train(["up\n\ndown ".repeat(100_000)], { minFrequency: 100_000 });
    expect(tokensOf(long).slice(256)).toEqual(["do", "up", "wn", "\n\n", "down"]);
  });

  it("learns no piece of a special token", async () => {
    const tokenizer = await train(["cat<|sep|>dog".repeat(500)], { specials: ["<|sep|>"] });
    expect(tokensOf(tokenizer).slice(257).join("")).not.toMatch(/[<|>sep]/);
  });

  it("learns long runs of one character", async () => {
    const tokenizer = await train(["a".repeat(2 ** 21)]);
    expect(tokenizer.vocabSize).toBe(256 + 16);
    expect(tokenizer.encode("a".repeat(2 ** 21)).length).toBe(32);
  });

  it("learns and encodes a 5 MB line of DNA, and long runs of Han characters", async () => {
    const draw = seeded();
    const next = (below) => draw() % below;
    const dna = Buffer.alloc(5e6).map(() => "ACGT".charCodeAt(next(4)));
    const han = () => String.fromCharCode(...Array.from({ length: 40 }, () => 0x4e00 + next(3000)));
    for (const text of [dna.toString(), Array.from({ length: 20_000 }, han).join("\n")]) {
      const tokenizer = await train([text], { vocabSize: 1000 });
      expect(tokenizer.vocabSize).toBe(1000);
      expect(tokenizer.decode(tokenizer.encode(text)) === text).toBe(true);
    }
  });

  it("takes half a surrogate pair for U+FFFD", async () => {
    const [broken, mended] = await Promise.all([
      train(["a\ud800 a\ud800"]),
      train(["a\ufffd a\ufffd"]),
    ]);
    expect(broken.toFiles()).toEqual(mended.toFiles());
  });

  it("refuses a vocabulary that is too small before it reads", async () => {
    const texts = { [Symbol.iterator]: () => expect.unreachable() };
    await expect(
      train(texts, { vocabSize: 257, specials: ["<a>", "<b>", "<c>"] }),
    ).rejects.toMatchObject({
      code: "INVALID_OPTION",
      hint: "pass `vocabSize: 259` or more",
    });
  });

  it("names the text that is not text", async () => {
    await expect(train(["a", Uint8Array.of(0xff)])).rejects.toThrow(
      "text 1: the text is not UTF-8 at byte 0",
    );
    await expect(train([{ text: "a" }])).rejects.toMatchObject({ code: "INVALID_OPTION" });
    await expect(train("one text")).rejects.toMatchObject({ hint: "write train([text])" });
    await expect(train([""])).rejects.toMatchObject({ code: "EMPTY_INPUT" });
  });

  it("reports progress, and stops at a signal from a timer", async () => {
    function* endless() {
      for (;;) yield "some more words";
    }
    const seen = [];
    const options = {
      signal: AbortSignal.timeout(150),
      onProgress: ({ phase }) => seen.push(phase),
    };
    await expect(train(endless(), options)).rejects.toMatchObject({ name: "TimeoutError" });
    expect(seen).toContain("count");
  });
});
