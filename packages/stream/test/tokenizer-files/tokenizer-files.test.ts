import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { checkTokenizerOutput, loadTokenizer, saveTokenizer } from "../../src/index.ts";
import { checkWritable } from "../../src/storage/check-writable.ts";
import { temporaryName } from "../../src/storage/local/temporary-file.ts";
import { scratchFolder } from "../scratch-folder.ts";

const TEXT = "red rod, red road <|endoftext|>";
const tokenizer = await train([TEXT, TEXT], {
  vocabSize: 265,
  pattern: "gpt2",
  eosToken: "<|endoftext|>",
});
const idsOf = (each) => [...each.encode(TEXT, { allowSpecial: true })];

test.for(["hf", "tiktoken", "gpt2"] as const)(
  "%s files load by folder and by file",
  async (format) => {
    const folder = join(scratchFolder(), "new/out");
    const [file] = await saveTokenizer(tokenizer, folder, { format });
    for (const path of [folder, file]) {
      const loaded = await loadTokenizer(path);
      expect(idsOf(loaded)).toEqual(idsOf(tokenizer));
      expect(loaded.roles).toEqual({ eosToken: "<|endoftext|>" });
    }
  },
);

test.for(["hf", "tiktoken", "gpt2"] as const)("%s files of version 1 load", async (format) => {
  const loaded = await loadTokenizer(join(import.meta.dirname, "fixtures/version-1", format));
  expect(idsOf(loaded)).toEqual(idsOf(tokenizer));
  expect(loaded.toFiles(format)).toEqual(tokenizer.toFiles(format));
});

test("a tokenizer.json of a later version is refused as such", async () => {
  const later = JSON.stringify({ ...tokenizer.toJSON(), version: "2.0" });
  await expect(loadTokenizer(scratchFolder({ "tokenizer.json": later }))).rejects.toThrow(
    'version "2.0" of tokenizer.json is not supported',
  );
});

test("tiktoken's ranks are known under any name, and need their pattern", async () => {
  const ranks = tokenizer.toFiles("tiktoken")["tokenizer.tiktoken"];
  const file = join(scratchFolder({ "tokenizer.model": ranks }), "tokenizer.model");
  await expect(loadTokenizer(file)).rejects.toThrow(/tokenizer.model: .* pattern/);
  const loaded = await loadTokenizer(file, { pattern: "gpt2" });
  expect(loaded.encode("red road")).toEqual(tokenizer.encode("red road"));
});

test("half of GPT-2's pair names the other half", async () => {
  await expect(loadTokenizer(scratchFolder({ "vocab.json": "{}" }))).rejects.toThrow(/merges.txt/);
});

test("checking an output leaves nothing behind", async () => {
  const folder = scratchFolder({ "old.counts": "earlier" });
  await checkTokenizerOutput(join(folder, "new/out"));
  await checkWritable(join(folder, "old.counts"), "file");
  await checkWritable("/dev/null", "file");
  expect(readdirSync(folder)).toEqual(["old.counts"]);
});

test("a folder in the place of tokenizer.json is found early", async () => {
  const folder = scratchFolder({ "tokenizer.json/inside": "" });
  await expect(checkTokenizerOutput(folder)).rejects.toThrow(/tokenizer.json: it is a folder/);
});

test("a dead run's half-written file is removed, and a live run's is kept", async () => {
  const folder = scratchFolder();
  const live = temporaryName();
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`);
  for (const name of [live, dead]) writeFileSync(join(folder, name), "half");
  await checkTokenizerOutput(folder);
  expect(readdirSync(folder)).toEqual([live]);
});
