import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import { encodeBatch } from "../../src/internal.ts";
import { Encoder } from "../../src/tokenizer/encoder.ts";
import { modelOf } from "../../src/tokenizer/tokenizer.ts";
import { awkwardText } from "../twin/awkward.ts";
import { batchOf } from "../twin/blocks.ts";
import { tokenizerFor, twinEncoder } from "../twin/encode.ts";
import { twinNormalize } from "../twin/words.ts";

const CORPUS = fc.sample(awkwardText, { numRuns: 30, seed: 7 }).join("");
const SETTINGS = [
  { pattern: "o200k" },
  { pattern: "cl100k", normalize: "nfc" },
  { pattern: "qwen2", alphabet: "chars", normalize: "nfkc" },
  { pattern: "gpt2" },
  { pattern: "whitespace" },
  { pattern: "whitespace", alphabet: "chars" },
  { regex: "[a-z]+|[0-9]{2}" },
];

describe.each(SETTINGS)("with %o", (options) => {
  const tokenizer = tokenizerFor(CORPUS, 400, { ...options, specials: ["<|sep|>"] });
  const twin = twinEncoder(tokenizer.toJSON(), options);
  const isLossless = options.pattern !== "whitespace" && options.alphabet !== "chars";

  it("encodes, counts and decodes as the slow twin does, also once saved and loaded", () => {
    const loaded = Tokenizer.fromJSON(JSON.stringify(tokenizer));
    const check = (text) => {
      const ids = tokenizer.encode(text);
      expect([...ids]).toEqual(twin(text));
      expect(loaded.encode(Buffer.from(text))).toEqual(ids);
      expect(tokenizer.count(text)).toBe(ids.length);
      if (isLossless) expect(tokenizer.decode(ids)).toBe(twinNormalize(text, options.normalize));
    };
    fc.assert(fc.property(awkwardText, check), { numRuns: 60 });
  });

  it("gives each document its own ids, whatever the sizes of window and cache", () => {
    const parts = fc.array(fc.oneof(awkwardText, fc.constant("")), { minLength: 1, maxLength: 3 });
    const encoders = [1, 50, 1000].map(
      (windowBytes) => new Encoder(modelOf(tokenizer), { windowBytes, cacheBucketBits: 3 }),
    );
    const check = (documents) => {
      const expected = documents.map((texts) =>
        texts.flatMap((text, i) => [...(i > 0 ? [0] : []), ...tokenizer.encode(text)]),
      );
      const batch = batchOf(documents.map((texts) => texts.join("<|sep|>")));
      const results = encoders.map((encoder) => encoder.encode(batch, true));
      for (const { ids, ends } of [
        ...results,
        encodeBatch(tokenizer, batch, { allowSpecial: true }),
      ]) {
        expect([...ends].map((end, i) => [...ids.slice(ends[i - 1], end)])).toEqual(expected);
        expect(ids.length).toBe(ends.at(-1) ?? 0);
      }
    };
    fc.assert(fc.property(fc.array(parts, { maxLength: 5 }), check), { numRuns: 30 });
  });

  it("tells the part of the text that each token stands for", () => {
    const check = (text) => {
      const bytes = Buffer.from(text);
      const { ids, starts, ends } = tokenizer.encodeWithOffsets(bytes, { allowSpecial: true });
      expect(ids).toEqual(tokenizer.encode(text, { allowSpecial: true }));
      const strays = [...ids].filter((id, i) => {
        const token = Buffer.from(tokenizer.decodeBytes([id]));
        const source = bytes.subarray(starts[i], ends[i]);
        if (tokenizer.idToToken(id) === "<unk>") return source.length === 0;
        if (source.equals(token)) return false;
        return !options.normalize || source.length === 0;
      });
      expect(strays).toEqual([]);
      if (options.pattern !== "whitespace") expect(ends.at(-1)).toBe(bytes.length);
    };
    const text = fc.tuple(awkwardText, awkwardText).map((texts) => texts.join("<|sep|>"));
    fc.assert(fc.property(text, check), { numRuns: 40 });
  });
});

describe("encoding", () => {
  const tokenizer = tokenizerFor("cat dog cat", 9, { specials: ["<|a|>", "<|a|>b"] });

  it("takes special tokens for ordinary text unless they are allowed", () => {
    const text = "cat<|a|>b<|a|>cat";
    const cat = tokenizer.tokenToId("cat");
    expect([...tokenizer.encode(text, { allowSpecial: true })]).toEqual([cat, 1, 0, cat]);
    expect(Math.min(...tokenizer.encode(text))).toBeGreaterThan(1);
    expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
  });

  it("reads half a surrogate pair as U+FFFD", () => {
    expect(tokenizer.encode("a\ud83d b\ude00")).toEqual(tokenizer.encode("a\ufffd b\ufffd"));
  });

  it.each([[0xff], [0xc3], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xf4, 0x90, 0x80, 0x80], [0x80]])(
    "names the place of bytes that are not UTF-8 (%i)",
    (...bad) => {
      const text = Uint8Array.of(...Buffer.from("twenty bytes of téx"), ...bad);
      expect(() => tokenizer.encode(text)).toThrow(
        expect.objectContaining({
          code: "INVALID_TEXT",
          message: expect.stringMatching(/byte 20$/),
        }),
      );
    },
  );

  it("takes exactly the bytes that Node calls UTF-8, wherever they lie", () => {
    const edges = [
      0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5,
    ];
    const tails = fc.array(fc.constantFrom(...edges.slice(0, 7)), { maxLength: 4 });
    const offset = fc.oneof(
      { arbitrary: fc.integer({ min: 17, max: 40 }), weight: 9 },
      fc.integer({ min: 32764, max: 32768 }),
    );
    const check = (before, lead, tail, after) => {
      const text = Buffer.concat([
        Buffer.alloc(before, "a "),
        Buffer.of(lead, ...tail),
        Buffer.from(after),
      ]);
      if (isUtf8(text)) expect(tokenizer.count(text)).toBeGreaterThan(0);
      else expect(() => tokenizer.count(text)).toThrow("not UTF-8");
    };
    const property = fc.property(
      offset,
      fc.constantFrom(...edges),
      tails,
      fc.constantFrom("", "é"),
      check,
    );
    fc.assert(property, { numRuns: 1500 });
  });

  it("gives the same ids while its cache grows", () => {
    const words = Array.from(
      { length: 12_000 },
      (_, i) => ` ${(i % 9000).toString(36).repeat(1 + (i % 9))}`,
    );
    const spaced = tokenizerFor(words.slice(0, 200).join(""), 100, { pattern: "whitespace" });
    const tiny = new Encoder(modelOf(spaced), { windowBytes: 99, cacheBucketBits: 1 });
    const text = words.join("");
    expect(spaced.encode(text).join()).toBe(tiny.encode(batchOf([text]), false).ids.join());
    expect(spaced.decode(spaced.encode(text))).toBe(text.replaceAll(" ", ""));
  });

  it.each([[undefined], [7], [["a"]]])("refuses %o, which is not text", (value) => {
    expect(() => tokenizer.encode(value)).toThrow("a string or a Uint8Array");
  });

  it("merges long words as the twin does, and words of megabytes at all", () => {
    const base = fc.constantFrom(..."ACGT");
    const dna = fc.string({ unit: base, minLength: 20, maxLength: 400, size: "max" });
    const genome = fc.sample(dna, { numRuns: 10, seed: 1 }).join("");
    const genes = tokenizerFor(`${genome} ${"A".repeat(64)}`, 150);
    const twin = twinEncoder(genes.toJSON(), {});
    const check = (word) => {
      expect([...genes.encode(word)]).toEqual(twin(word));
    };
    fc.assert(fc.property(dna, check), { numRuns: 15 });
    for (const word of [genome.repeat(1000), "A".repeat(2_000_000)]) {
      const ids = genes.encode(word);
      expect(ids.length).toBeLessThan(word.length * 0.6);
      expect(genes.decode(ids) === word).toBe(true);
    }
  });

  it("gives offsets in a string as its indexes, and whole characters", () => {
    const { starts, ends } = tokenizer.encodeWithOffsets("cat😀é dog");
    expect([...starts]).toEqual([0, 3, 3, 3, 3, 5, 5, 6]);
    expect([...ends]).toEqual([3, 5, 5, 5, 5, 6, 6, 10]);
  });

  it("gives offsets in the text as it was before normalization", () => {
    const text = "ﬁ e\u0301 x";
    const chars = tokenizerFor(text, 0, { alphabet: "chars", normalize: "nfkc" });
    const { starts, ends } = chars.encodeWithOffsets(text);
    const sources = [...starts].map((start, i) => text.slice(start, ends[i]));
    expect(sources).toEqual(["ﬁ", "ﬁ", " ", "e\u0301", " ", "x"]);
  });
});

describe("decoding", () => {
  const tokenizer = tokenizerFor("wait , what ?", 5, { eosToken: "<|終|>" });

  it.each(["wait , what ?", "\ufeff\0\r\u2028\u0085\ufeff", "𓀀", ""])("gives back %j", (text) => {
    expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
  });

  it("holds an emoji back until it is whole", () => {
    const decoder = tokenizer.createDecoder();
    const ids = [...tokenizer.encode("\ufeff😀!")];
    expect(ids.map((id) => decoder.push(id))).toEqual(["", "", "\ufeff", "", "", "", "😀", "!"]);
    expect([decoder.push(ids.slice(3, 5)), decoder.flush(), decoder.flush()]).toEqual([
      "",
      "\ufffd",
      "",
    ]);
    expect([...tokenizer.decodeBytes(ids.slice(3, 5))]).toEqual([0xf0, 0x9f]);
  });

  it("keeps special tokens unless asked to skip them", () => {
    const ids = tokenizer.encode("a<|終|>b", { allowSpecial: true });
    expect(tokenizer.decode(ids)).toBe("a<|終|>b");
    expect(tokenizer.decode(ids, { skipSpecial: true })).toBe("ab");
    expect(tokenizer.createDecoder({ skipSpecial: true }).push(ids)).toBe("ab");
  });

  it.each([-1, 1.5, 262, Number.NaN])("refuses the id %d", (id) => {
    expect(() => tokenizer.decode([5, id])).toThrow(
      `id ${id}, at index 1, is not in the vocabulary`,
    );
  });
});
