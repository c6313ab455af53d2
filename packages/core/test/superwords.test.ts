import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Tokenizer, train } from "../src/index.ts";
import { learn } from "../src/learn/learn.ts";
import { memoryStore } from "../src/learn/passes/memory-store.ts";
import { trainSettings } from "../src/learn/settings.ts";
import { learnSuperwords } from "../src/learn/superwords/learn-superwords.ts";
import { beforeSuperwords } from "../src/learn/superwords/settings.ts";
import { TextCounter } from "../src/learn/superwords/text-counter.ts";
import { Pacer } from "../src/pacer.ts";
import { createDocumentCutTest } from "../src/pipeline/cuts.ts";
import { cutSettings } from "../src/tokenizer/cut-settings.ts";
import { Encoder } from "../src/tokenizer/encoder.ts";
import { modelOf } from "../src/tokenizer/tokenizer.ts";
import { batchOf, blocksOf } from "./twin/blocks.ts";
import { twinEncoder } from "./twin/encode.ts";
import { twinSuperwords } from "./twin/superwords.ts";
import { twinCounts } from "./twin/words.ts";

const RUNS = Number(process.env.RUNS ?? 40);
const PIECES = [
  ...[" a", " a", " b", " b", " ab", "a", "B", " é", "e\u0301", "中", "😀", "<s>"],
  ...[":", ": ", ".", "!!", "/", "'s", "1", "22", " ", "  ", "\t", "\u3000"],
  ...["\n", "\n", "\r\n", "\n \n", "\n\u3000\n", ".\n/"],
];
/** A few phrases that repeat, so that long tokens form. */
const documents = fc
  .array(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 7 }), {
    minLength: 2,
    maxLength: 8,
  })
  .chain((phrases) =>
    fc.array(fc.string({ unit: fc.constantFrom(...phrases), maxLength: 25, size: "max" })),
  )
  .map((texts) => [...texts, "a b a b"]);
const options = fc
  .record({
    pattern: fc.constantFrom("o200k", "o200k", "gpt2", "qwen2"),
    alphabet: fc.constantFrom("bytes", "bytes", "chars"),
    before: fc.nat(25),
    superwords: fc.integer({ min: 1, max: 30 }),
    maxTokenWords: fc.constantFrom(undefined, 1, 2),
    maxTokenBytes: fc.constantFrom(undefined, undefined, 6),
    maxWordBytes: fc.constantFrom(undefined, undefined, 9),
    minFrequency: fc.constantFrom(1, 2, 3),
    wholeCharacters: fc.boolean(),
    normalize: fc.constantFrom(undefined, "nfc"),
    specials: fc.constantFrom([], ["<s>"]),
  })
  .map(({ before, ...some }) => {
    const isChars = some.alphabet === "chars";
    const vocabSize = (isChars ? 24 : 257) + before + some.superwords;
    return { ...some, vocabSize, ...(isChars && { minCharCount: 2 }) };
  });

const mergesOf = (tokenizer) => [...modelOf(tokenizer).merges].filter((_, i) => i % 3 !== 2);

describe("superwords", () => {
  it("are the slow twin's", async () => {
    await fc.assert(
      fc.asyncProperty(documents, options, async (texts, chosen) => {
        const expected = twinSuperwords(texts, chosen).merges.flat();
        expect(mergesOf(await train(texts, chosen))).toEqual(expected);
      }),
      { numRuns: RUNS, seed: 1 },
    );
  });

  it("are the same with any floors, buckets and memory, and from any earlier merge", async () => {
    const shape = fc.record({
      buckets: fc.constantFrom(1, 4),
      bucketBits: fc.constantFrom(2, 5, 12),
      maxBytes: fc.constantFrom(60, 200, Infinity),
      done: fc.nat(10),
    });
    const passes = [];
    await fc.assert(
      fc.asyncProperty(documents, options, shape, async (texts, chosen, shape) => {
        const expected = twinSuperwords(texts, chosen).merges.flat();
        const settings = trainSettings(chosen);
        const counts = twinCounts(texts, { ...chosen, specials: settings.words.specials });
        const first = await learn(blocksOf(counts), beforeSuperwords(settings));
        passes.push(0);
        async function count(words, pass) {
          passes[passes.length - 1]++;
          const counter = new TextCounter(words, pass);
          counter.add(batchOf(texts));
          const blocks = Array.from(counter.drain(), (block) => block.slice());
          return () => blocks;
        }
        const { merges } = await learnSuperwords({ unit: 1, count }, first, settings, {
          store: memoryStore(new Pacer(), shape.maxBytes),
          resume: expected.slice(0, first.merges.length + 2 * shape.done),
          tuning: shape,
        });
        expect(merges).toEqual(expected);
      }),
      { numRuns: RUNS / 2, seed: 2 },
    );
    expect(Math.max(...passes)).toBeGreaterThan(3);
  });

  it("span words, but no colon's space, line feed or fifth word", async () => {
    const tokenizer = await train(["key: a b c d e f g h\nnext 12345".repeat(3)], {
      vocabSize: 400,
      superwords: 120,
      digits: 2,
    });
    const pieces = (text) => [...tokenizer.encode(text)].map((id) => tokenizer.decode([id]));
    const tokens = Array.from({ length: tokenizer.vocabSize }, (_, id) => tokenizer.decode([id]));
    expect(Math.max(...tokens.map((token) => token.trim().split(" ").length))).toBe(4);
    expect(tokens.filter((token) => /: |\n./.test(token))).toEqual([]);
    expect(pieces("12345")).toEqual(["12", "34", "5"]);
    expect(tokenizer.toJSON().pre_tokenizer.pretokenizers[0].pattern.Regex).toBe(
      String.raw`\p{N}{1,2}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)`,
    );
  });

  it.for([
    [{ regex: String.raw`\p{N}| ?\p{L}+` }, ["1", "2", "3", "4"]],
    [{ regex: [String.raw`\d\d?`, String.raw` ?\p{L}+`] }, ["12", "34"]],
    [{ pattern: "gpt2" }, ["123", "4"]],
  ])("group digits as %j does, up to three", async ([words, groups]) => {
    const tokenizer = await train(["a b 1234\n".repeat(3)], {
      vocabSize: 300,
      superwords: 44,
      ...words,
    });
    expect([...tokenizer.encode("1234")].map((id) => tokenizer.decode([id]))).toEqual(groups);
  });

  it("encode as the slow twin does, in any windows and across any cut", async () => {
    const regex = String.raw`\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)`;
    await fc.assert(
      fc.asyncProperty(documents, options, async (texts, { normalize, alphabet, ...some }) => {
        const { vocabSize, superwords } = some;
        const tokenizer = await train(texts, { vocabSize, superwords, normalize, alphabet });
        const text = [...texts, ...PIECES].join("").slice(-150).toWellFormed();
        const expected = twinEncoder(tokenizer.toJSON(), { regex, normalize })(text);
        const encoder = new Encoder(modelOf(tokenizer), { windowBytes: 5, cacheBucketBits: 4 });
        expect([...encoder.encode(batchOf([text]), false).ids]).toEqual(expected);

        const bytes = Buffer.from(text);
        const isCut = createDocumentCutTest(cutSettings(modelOf(tokenizer), false));
        const cuts = [...bytes.keys()].filter((at) => isCut(bytes, at));
        const parts = [0, ...cuts].map((at, i) => bytes.toString("utf8", at, cuts[i]));
        expect(parts.flatMap((part) => [...tokenizer.encode(part)])).toEqual(expected);
      }),
      { numRuns: RUNS / 4, seed: 3 },
    );
  });

  it("leave places to cut a line of nothing but letters and spaces", async () => {
    const tokenizer = await train(["to be or not ".repeat(9)], { vocabSize: 270, superwords: 6 });
    const isCut = createDocumentCutTest(cutSettings(modelOf(tokenizer), false));
    const text = Buffer.from("to be quiz");
    expect([...text.keys()].filter((at) => isCut(text, at))).toEqual(
      expect.arrayContaining([7, 8, 9]),
    );
  });

  it("come back from tiktoken's files with their own regex", async () => {
    const tokenizer = await train(["to be or not ".repeat(9)], { vocabSize: 270, superwords: 6 });
    const [ranks, description] = Object.values(tokenizer.toFiles("tiktoken"));
    const regex = JSON.parse(description).pat_str;
    expect(regex).toContain("|(?:(?!");
    expect(Tokenizer.fromTiktoken(ranks, { regex }).toFiles()).toEqual(tokenizer.toFiles());
  });

  it.each([
    [{ maxTokenWords: 2 }, "`maxTokenWords` needs `superwords`"],
    [{ superwords: 45, vocabSize: 300 }, "300 has room for 44 merges, not for 45"],
    [{ superwords: 6, vocabSize: 9, alphabet: "chars" }, "9 has room for 5 merges, not for 6"],
    [{ superwords: 9, sentencepiece: true }, "`superwords` and `sentencepiece` cannot"],
    [{ superwords: 9, pattern: "whitespace", alphabet: "chars" }, "`superwords` need spaces"],
  ])("refuse %j", async (chosen, message) => {
    await expect(train(["a b a b"], chosen)).rejects.toThrow(message);
  });

  it("refuse texts that cannot be read again, and texts that change", async () => {
    const chosen = { vocabSize: 300, superwords: 9 };
    const once = ["a b a b"].values();
    await expect(train(once, chosen)).rejects.toThrow("can be read only once");
    await expect(train({ [Symbol.iterator]: () => once }, chosen)).rejects.toMatchObject({
      code: "MISMATCH",
      message: "the text had 7 bytes, and 0 when it was read again for superwords",
    });
  });
});
