import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Tokenizer, train } from "@pairmill/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { awkwardText } from "../../../core/test/twin/awkward.ts";
import { readDocuments, tokenizeCorpus } from "../../dist/index.js";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";

const EOS = "<|the end|>";
const tokenizer = await train([madeUpText(200)], {
  vocabSize: 400,
  eosToken: EOS,
  normalize: "nfc",
});

function readBack({ files, dtype }) {
  const copy = (file) => new Uint8Array(readFileSync(file)).buffer;
  const type = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array }[dtype];
  const ids = [...new type(copy(files.ids))];
  const offsets = [...new BigUint64Array(copy(files.offsets))].map(Number);
  expect([offsets[0], offsets.at(-1)]).toEqual([0, ids.length]);
  return offsets.slice(1).map((end, i) => ids.slice(offsets[i], end));
}

async function encodeEach(encoder, inputs, options) {
  const documents = [];
  for await (const { text } of readDocuments(inputs, options)) {
    documents.push([...encoder.encode(text, options), ...(options.appendEos ? [0] : [])]);
  }
  return documents;
}

describe("tokenizeCorpus", () => {
  it("gives each document the ids of encoding it alone, however the work is divided", async () => {
    const shape = fc.record({
      documents: fc.constantFrom("file", "lines", "paragraphs"),
      appendEos: fc.boolean(),
      allowSpecial: fc.boolean(),
      threads: fc.integer({ min: 1, max: 3 }),
      shardSize: fc.integer({ min: 5, max: 200 }),
      chunkSize: fc.integer({ min: 1, max: 100 }),
    });
    await fc.assert(
      fc.asyncProperty(awkwardText, awkwardText, shape, async (a, b, options) => {
        const text = `Start ${a}${EOS}${madeUpText(3)}\n${b}`;
        const records = [a, b, text].map((each) => `${JSON.stringify({ text: each })}\n`).join("");
        const folder = scratchFolder({
          "a.txt": text,
          "b.txt.gz": gzipSync(text),
          "c.jsonl": records,
          "d.jsonl.gz": gzipSync(records),
        });
        const expected = await encodeEach(tokenizer, [folder], options);
        const summary = await tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), options);
        expect(readBack(summary)).toEqual(expected);
        expect(summary).toMatchObject({
          documents: expected.length,
          tokens: expected.flat().length,
        });
      }),
      { numRuns: 5 },
    );
  });

  it.each([
    ["a prefix space", { pre_tokenizer: { type: "ByteLevel", add_prefix_space: true } }],
    [
      "a token that takes white space",
      {
        added_tokens: [
          {
            id: 0,
            content: EOS,
            special: false,
            normalized: false,
            single_word: false,
            lstrip: false,
            rstrip: true,
          },
        ],
      },
    ],
  ])("keeps the ids of a tokenizer with %s", async (_name, change) => {
    const changed = Tokenizer.fromJSON({ ...tokenizer.toJSON(), ...change });
    const folder = scratchFolder({ "a.txt": `ka7to.${EOS}\n\nre `.repeat(40) });
    const summary = await tokenizeCorpus(changed, [folder], join(scratchFolder(), "ids.bin"), {
      chunkSize: 8,
    });
    expect(readBack(summary)).toEqual(await encodeEach(changed, [folder], {}));
  });

  it.each(["a.txt", "a.txt.gz"])(
    "streams %s, one document far larger than the buffer",
    async (name) => {
      const text = madeUpText(2000);
      const folder = scratchFolder({ [name]: name.endsWith("gz") ? gzipSync(text) : text });
      const options = { bufferSize: 4096, shardSize: 20_000, threads: 2 };
      const summary = await tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), options);
      expect(readBack(summary)).toEqual([[...tokenizer.encode(text)]]);
    },
  );

  it("keeps the offsets of more documents than it holds in memory", async () => {
    const folder = scratchFolder({ "a.txt": "a\n".repeat(600_000) });
    const options = { documents: "lines" };
    const { files } = await tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), options);
    const offsets = new BigUint64Array(new Uint8Array(readFileSync(files.offsets)).buffer);
    expect(offsets.length).toBe(600_001);
    expect(offsets.every((offset, i) => Number(offset) === 2 * i)).toBe(true);
  });

  it("encodes only the documents that are chosen", async () => {
    const records = '{"text":"ka","n":1}\n{"text":"to","n":2}\n';
    const folder = scratchFolder({ "a.jsonl": records, "b.jsonl.gz": gzipSync(records) });
    const summary = await tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), {
      where: "n>1",
    });
    expect(readBack(summary).map((ids) => tokenizer.decode(ids))).toEqual(["to", "to"]);
    expect(summary.filteredDocuments).toBe(2);
  });

  it("writes the files of version 1", async () => {
    const small = await train(["low lower"], { vocabSize: 259, eosToken: "</s>" });
    const folder = scratchFolder({ "a.txt": "low\nslower\n" });
    const options = { documents: "lines", appendEos: true };
    await tokenizeCorpus(small, [folder], join(folder, "version-1.npy"), options);
    for (const name of ["version-1.npy", "version-1.offsets.npy"]) {
      expect(readFileSync(join(folder, name))).toEqual(
        readFileSync(new URL(`fixtures/${name}`, import.meta.url)),
      );
    }
    const description = readFileSync(
      new URL("fixtures/version-1.npy.json", import.meta.url),
      "utf8",
    );
    expect(JSON.parse(readFileSync(join(folder, "version-1.npy.json"), "utf8"))).toEqual(
      JSON.parse(description),
    );
  });

  it("takes the narrowest width that holds the vocabulary, and refuses a narrower one", async () => {
    const bytes = await train(["a"], { vocabSize: 256 });
    const ranks = bytes.toFiles("tiktoken")["tokenizer.tiktoken"];
    const wide = Tokenizer.fromTiktoken(ranks, {
      pattern: "gpt2",
      specials: { "<|endoftext|>": 70_001 },
    });
    const inputs = [scratchFolder({ "a.txt": "!" })];
    const output = join(scratchFolder(), "ids.bin");
    expect((await tokenizeCorpus(bytes, inputs, output)).dtype).toBe("uint8");
    expect((await tokenizeCorpus(tokenizer, inputs, output)).dtype).toBe("uint16");
    expect(readBack(await tokenizeCorpus(wide, inputs, output, { appendEos: true }))).toEqual([
      [0, 70_001],
    ]);
    await expect(tokenizeCorpus(wide, inputs, output, { dtype: "uint16" })).rejects.toThrow(
      '`dtype: "uint16"` cannot hold the id 70,001',
    );
  });

  it.each([
    ["ids.txt", {}, /cannot tell the format/],
    ["ids.bin", { appendEos: true, eosToken: "</s>" }, /has no token "<\/s>"/],
    ["ids.bin", { eosToken: EOS }, /is for `appendEos`/],
    ["ids.bin", { memory: 1000 }, /encoding needs at least/],
    ["ids.bin", { where: "$bytes>100" }, /gave no text/],
  ])("refuses %s with %j", async (name, options, message) => {
    const folder = scratchFolder({ "a.txt": "text" });
    await expect(tokenizeCorpus(tokenizer, [folder], join(folder, name), options)).rejects.toThrow(
      message,
    );
    expect(readdirSync(folder)).toEqual(["a.txt"]);
  });

  it("leaves an earlier output as it was when the corpus has a bad record", async () => {
    const good = '{"text":"ka to"}\n'.repeat(50);
    const folder = scratchFolder({ "a.jsonl": `${good}{"text":\n${good}`, "ids.bin": "earlier" });
    const options = { shardSize: 100, threads: 2 };
    await expect(
      tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), options),
    ).rejects.toThrow(/line 51/);
    expect(readdirSync(folder)).toEqual(["a.jsonl", "ids.bin"]);
    expect(readFileSync(join(folder, "ids.bin"), "utf8")).toBe("earlier");
  });

  it("stops with the signal's reason, and writes nothing", async () => {
    const folder = scratchFolder({ "a.txt": madeUpText(500) });
    const stop = new AbortController();
    const options = { shardSize: 500, signal: stop.signal, onProgress: () => stop.abort("enough") };
    await expect(
      tokenizeCorpus(tokenizer, [folder], join(folder, "ids.bin"), options),
    ).rejects.toBe("enough");
    expect(existsSync(join(folder, "ids.bin"))).toBe(false);
  });
});
