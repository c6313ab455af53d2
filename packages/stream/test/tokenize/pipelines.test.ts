import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Tokenizer, train } from "@pairmill/core";
import { expect, test } from "vitest";
import { LLAMA } from "../../../core/test/twin/llama.ts";
import { countCorpus, tokenizeCorpus, trainCorpus } from "../../dist/index.js";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";

const text = `${madeUpText(40)} the  end<s> in 𓀀 the `;
const FILES = { "a.txt": text, "a.txt.gz": gzipSync(text) };
const inSmallParts = { threads: 2, shardSize: 300, chunkSize: 64, bufferSize: 1024 };

test.for(["a.txt", "a.txt.gz"])(
  "a document that nothing splits is encoded in parts, from %s",
  async (name) => {
    const llama = Tokenizer.fromJSON(LLAMA);
    const folder = scratchFolder(FILES);
    const output = join(folder, "ids.bin");
    await tokenizeCorpus(llama, [join(folder, name)], output, inSmallParts);
    const ids = new Uint16Array(new Uint8Array(readFileSync(output)).buffer);
    expect(text.length).toBeGreaterThan(inSmallParts.bufferSize);
    expect([...ids]).toEqual([...llama.encode(text)]);
  },
);

test("a pipeline counts on threads as on one, and its counts file remembers it", async () => {
  const pre_tokenizer = {
    type: "Split",
    pattern: { String: "▁" },
    behavior: "MergedWithNext",
    invert: false,
  };
  const pipeline = { normalizer: LLAMA.normalizer, pre_tokenizer };
  const folder = scratchFolder(FILES);
  const output = join(folder, "a.counts");
  await countCorpus([join(folder, "a.txt")], output, { ...inSmallParts, pipeline });
  const { tokenizer } = await trainCorpus([output], { vocabSize: 300 });
  expect(tokenizer.toJSON()).toEqual((await train([text], { pipeline, vocabSize: 300 })).toJSON());
  expect(tokenizer.toJSON().normalizer).toEqual(LLAMA.normalizer);
});

test.for([
  [1, { pattern: "gpt2" }],
  [2, { regex: ["a", "b"] }],
  [2, { sentencepiece: true }],
  [2, { added: ["<think>"] }],
] as const)("a counts file is of version %i under %j", async ([version, options]) => {
  const folder = scratchFolder(FILES);
  await countCorpus([join(folder, "a.txt")], join(folder, "a.counts"), options);
  expect(readFileSync(join(folder, "a.counts")).readUInt32LE(8)).toBe(version);
});

test("a counts file of version 2 still opens, with its pipeline", async () => {
  const file = join(import.meta.dirname, "../counts/fixtures/version-2.counts");
  const { tokenizer } = await trainCorpus([file], { vocabSize: 260 });
  expect(tokenizer.toJSON().normalizer).toEqual({ type: "Lowercase" });
  expect(tokenizer.decode(tokenizer.encode("The Cat"))).toBe("the cat");
});
