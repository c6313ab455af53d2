import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import { trainCorpus } from "@pairmill/stream";
import { expect, test } from "vitest";
import { compress } from "zstd-napi";
import { jsonLines, saved } from "./read-all.ts";

const texts = Array.from(
  { length: 3000 },
  (_, i) => `Café "${(i * i) % 977}",\r\n\n😀 word${i % 53}`,
);
const records = texts.map((text, id) => ({ id, text }));
const lines = Buffer.from(jsonLines(records));
const rows = records.map(({ id, text }) => `${id};"${text.replaceAll('"', '""')}"\r\n`);
const expected = JSON.stringify(await train(texts, { vocabSize: 400 }));

test.each([
  ["a.jsonl", lines],
  ["a.jsonl.gz", gzipSync(lines)],
  ["a.jsonl.zst", compress(lines)],
  ["a.json", JSON.stringify(records, null, 2)],
  ["a.csv", Buffer.from(`\uFEFFID;TEXT\r\n${rows.join("")}`, "utf16le")],
])("%s trains the tokenizer of the same texts in memory", async (name, content) => {
  const options = { vocabSize: 400, shardSize: 10_000, chunkSize: 3000 };
  const { tokenizer } = await trainCorpus([saved(name, content)], options);
  expect(JSON.stringify(tokenizer)).toBe(expected);
});
