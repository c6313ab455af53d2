import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import { createDocumentCutTest, cutSettings, encodeBatch } from "../../src/internal.ts";
import { isBasic } from "../../src/tokenizer/basic.ts";
import { Encoder } from "../../src/tokenizer/encoder.ts";
import { modelOf } from "../../src/tokenizer/tokenizer.ts";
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

describe.each(cases)("random pipeline $seed", ({ file, records }) => {
  const load = () => Tokenizer.fromJSON(JSON.stringify(Tokenizer.fromJSON(file)));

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
      const decoder = tokenizer.createDecoder();
      const pieces = ids.map((id) => decoder.push(id));
      if (streamed) expect(pieces).toEqual(streamed);
    }
  });

  it("gives the same ids in batches, in small windows, and across every safe cut", () => {
    const tokenizer = load();
    const model = modelOf(tokenizer);
    const texts = records.map(({ text }) => text);
    const documents = [...texts, "", `${texts.join(" the cat ")} a b. 12 the`];
    const small = new Encoder(model, { windowBytes: 5, cacheBucketBits: 3 });
    for (const allowSpecial of [true, false]) {
      const expected = documents.map((text) => [...tokenizer.encode(text, { allowSpecial })]);
      const { ids, ends } = small.encode(batchOf(documents), allowSpecial);
      expect([...ends].map((end, i) => [...ids.slice(ends[i - 1], end)])).toEqual(expected);

      const isCut = createDocumentCutTest(cutSettings(model, allowSpecial));
      const bytes = Buffer.from(documents.at(-1));
      const cuts = [...bytes.keys()].filter((at) => isCut(bytes, at));
      const parts = [...cuts, bytes.length].map((end, i) => {
        const part = batchOf([bytes.subarray(cuts[i - 1], end)]);
        return [
          ...encodeBatch(tokenizer, { ...part, open: i < cuts.length }, { allowSpecial }).ids,
        ];
      });
      expect(parts.flat()).toEqual(expected.at(-1));
    }
  });
});
