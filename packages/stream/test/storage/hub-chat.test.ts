import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { trainCorpus } from "../../dist/index.js";
import { scratchFolder } from "../scratch-folder.ts";
import { serveHub } from "./loopback-hub.ts";

const fixture = (name: string) =>
  readFileSync(new URL(`../tables/fixtures/lists/${name}`, import.meta.url));

/** A training split of several files, and a test split that must not be read. */
function datasetOf(extension: string, content: Buffer) {
  const names = ["train-0", "train-1", "train-2", "train-3", "test-0"];
  return Object.fromEntries(names.map((name) => [`data/${name}.${extension}`, content]));
}

async function trainedOn(input: string) {
  const options = { vocabSize: 400, threads: 1, shardSize: 1024 };
  const { tokenizer, summary } = await trainCorpus([input], options);
  return { json: tokenizer.toFiles()["tokenizer.json"], bytes: summary.bytes };
}

test("a chat corpus gives one tokenizer.json as JSON Lines and Parquet, from a folder and a faulty Hub", async () => {
  const datasets = {
    "datasets/me/lines": datasetOf("jsonl", fixture("chats.jsonl")),
    "datasets/me/parquet": datasetOf("parquet", fixture("plain.parquet")),
  };
  const hub = await serveHub(datasets, { isFaulty: true });
  const expected = await trainedOn(scratchFolder(datasets["datasets/me/lines"]));
  expect(JSON.parse(expected.json).model.merges.length).toBeGreaterThan(10);
  expect(await trainedOn(scratchFolder(datasets["datasets/me/parquet"]))).toEqual(expected);
  for (const name of Object.keys(datasets))
    expect(await trainedOn(`hf://${name}`)).toEqual(expected);
  expect(new Set(hub.faults)).toEqual(new Set(["429", "5xx", "hang-up", "cut", "expired"]));
});
