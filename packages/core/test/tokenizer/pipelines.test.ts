import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import {
  BlockReader,
  createByteDecoder,
  createDocumentCutTest,
  cutSettings,
  encodeBatch,
  storedPipeline,
  WordCounter,
  wordSettings,
} from "../../src/internal.ts";
import { alphabetOf } from "../../src/pipeline/stages.ts";
import { isBasic } from "../../src/tokenizer/basic.ts";
import { Encoder } from "../../src/tokenizer/encoder.ts";
import { modelOf } from "../../src/tokenizer/tokenizer.ts";
import { toStandIns } from "../../src/words/stand-ins.ts";
import { batchOf } from "../twin/blocks.ts";

// Written by apps/bench/pairmill_bench/pipeline_fixtures.py, whose check passes a larger one.
const FIXTURE =
  process.env.PAIRMILL_TEST_PIPELINES ??
  new URL("../fixtures/loading/pipelines.jsonl", import.meta.url);
const cases = readFileSync(FIXTURE, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
const asTokenizers = { allowSpecial: true, postProcess: true };

/** A text as batches, cut wherever that is safe. */
function cutEverywhere(text, settings) {
  const isCut = createDocumentCutTest(settings);
  const bytes = Buffer.from(text);
  const cuts = [...bytes.keys()].filter((at) => isCut(bytes, at));
  return [...cuts, bytes.length].map((end, i) => ({
    ...batchOf([bytes.subarray(cuts[i - 1], end)]),
    open: i < cuts.length,
  }));
}

/** Every word that the batches hold, sorted, as `tokenizers` spells it. */
function wordsIn(batches, counter, alphabet) {
  for (const batch of batches) counter.add(batch);
  const words = [];
  for (const block of counter.drain()) {
    for (const reader = new BlockReader(block); reader.next(); ) {
      const bytes = Buffer.from(block.subarray(reader.start, reader.end));
      const word = alphabet === "bytes" ? toStandIns(bytes) : bytes.toString();
      words.push(...Array(reader.count).fill(word));
    }
  }
  return words.sort();
}

describe.each(cases)("random pipeline $seed", ({ file, records }) => {
  const load = () => Tokenizer.fromJSON(JSON.stringify(Tokenizer.fromJSON(file)));
  const texts = records.map(({ text }) => text);
  const longText = `${texts.join(" the cat ")} a b. 12 the`;

  it("gives the results of tokenizers, once saved and loaded", () => {
    const tokenizer = load();
    for (const { text, plain, ids, offsets, decoded, skipped, streamed } of records) {
      const encoding = tokenizer.encodeWithOffsets(text, asTokenizers);
      expect({
        text,
        plain: [...tokenizer.encode(text)],
        ids: [...tokenizer.encode(text, asTokenizers)],
        count: tokenizer.count(text, asTokenizers),
        offsets: [...encoding.starts].flatMap((start, i) => [start, encoding.ends[i]]),
      }).toEqual({ text, plain, ids, count: ids.length, offsets });
      // These decode to their tokens' own bytes; see encoding.test.ts.
      if (isBasic(modelOf(tokenizer))) continue;
      expect(tokenizer.decode(ids)).toBe(decoded);
      expect(tokenizer.decode(ids, { skipSpecial: true })).toBe(skipped);
      if (!streamed) continue;
      const decoder = tokenizer.createDecoder();
      expect(ids.map((id) => decoder.push(id))).toEqual(streamed);
      const bytes = createByteDecoder(tokenizer);
      const pieces = [...ids.map((id) => bytes.push([id])), bytes.flush()];
      if (!decoded.includes("\ufffd")) expect(Buffer.concat(pieces).toString()).toBe(decoded);
    }
  });

  it("gives the same ids in batches, in small windows, and across every safe cut", () => {
    const tokenizer = load();
    const model = modelOf(tokenizer);
    const documents = [...texts, "", longText];
    const small = new Encoder(model, { windowBytes: 5, cacheBucketBits: 3 });
    for (const allowSpecial of [true, false]) {
      const expected = documents.map((text) => [...tokenizer.encode(text, { allowSpecial })]);
      const { ids, ends } = small.encode(batchOf(documents), allowSpecial);
      expect([...ends].map((end, i) => [...ids.slice(ends[i - 1], end)])).toEqual(expected);
      const parts = cutEverywhere(longText, cutSettings(model, allowSpecial));
      const encode = (part) => [...encodeBatch(tokenizer, part, { allowSpecial }).ids];
      expect(parts.flatMap(encode)).toEqual(expected.at(-1));
    }
  });

  it("counts the words of tokenizers, and the same across every safe cut", () => {
    const { pipeline } = modelOf(load());
    const settings = { ...wordSettings({}), ...storedPipeline(pipeline) };
    const counter = new WordCounter(settings);
    const count = (batches) => wordsIn(batches, counter, alphabetOf(pipeline));
    expect(count([batchOf(texts)])).toEqual(records.flatMap(({ words }) => words).sort());
    expect(count(cutEverywhere(longText, settings))).toEqual(count([batchOf([longText])]));
  });
});
