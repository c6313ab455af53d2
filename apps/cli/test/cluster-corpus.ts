// A corpus for the cluster tests, and what one machine makes of it.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { saveTokenizer, trainCorpus } from "@pairmill/stream";
import { expect } from "vitest";
import { prose, scratchFolder, tokenizerText } from "./pairmill.ts";

const records = prose(3, 40_000)
  .split("\n")
  .map((text, id) => `${JSON.stringify({ id, text })}\n`);

/** Files that can be cut anywhere, by record, and not at all. */
export const CORPUS = {
  "corpus/a.txt": prose(1, 120_000),
  "corpus/b.jsonl": records.join(""),
  "corpus/deep/c.txt.gz": gzipSync(prose(2, 30_000)),
  "corpus/deep/d.txt": "a short one\n",
};

export const TRAIN = "train corpus -o out --vocab-size 900 --threads 1 --shard-size 16KiB";

let alone: Promise<string> | undefined;

export async function singleMachine(options = {}): Promise<string> {
  const inputs = [join(scratchFolder(CORPUS), "corpus")];
  const { tokenizer } = await trainCorpus(inputs, { vocabSize: 900, threads: 1, ...options });
  const folder = scratchFolder();
  await saveTokenizer(tokenizer, join(folder, "out"));
  return tokenizerText(folder);
}

export async function expectSingleMachineBytes(folder: string) {
  alone ??= singleMachine();
  expect(tokenizerText(folder)).toBe(await alone);
}

/** The paths of the counts files in the default checkpoint. */
export function countsFiles(folder: string): string[] {
  const counts = join(folder, ".pairmill/counts");
  const all = existsSync(counts) ? readdirSync(counts, { recursive: true, encoding: "utf8" }) : [];
  return all.filter((name) => name.endsWith(".counts")).map((name) => join(counts, name));
}

export const upTo = (count: number) => [...Array(count).keys()];
export const PATIENTLY = { timeout: 60_000, interval: 20 };
