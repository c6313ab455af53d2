import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run, scratchFolder, start, transcript } from "./pairmill.ts";

const FILES = {
  "good.txt": "red rod red rod",
  "empty.txt": "",
  "latin1.txt": Buffer.from("fine\ncaf\xe9 au lait\n", "latin1"),
  "photo.png": Buffer.from(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489",
    "hex",
  ),
  "out/tokenizer.json": "earlier",
};

describe("one clear message, and the earlier output untouched", () => {
  test.for([
    "train missing.txt -o out",
    "train empty.txt -o out",
    "train hollow -o out",
    "train - -o out --no-checkpoint",
    "train latin1.txt -o out",
    "train photo.png -o out",
    "train missing.txt -o out --vocab-size 257 --special <a> --special <b> --special <c>",
    "train good.txt -o out --vocab-size 32k",
    "train good.txt -o out --pattern gpt5",
    "train good.txt -o out --vocabsize 300",
    "train good.txt",
    "train missing.txt -o good.txt",
    "train missing.txt -o good.txt/out",
    "train missing.txt -o out --json",
    "train \x1b[2J.txt -o out",
    "encode hollow",
    "encode out",
  ])("%j", async (line) => {
    const folder = scratchFolder(FILES);
    mkdirSync(join(folder, "hollow"));
    expect(transcript(await run(folder, line))).toMatchSnapshot();
    expect(readdirSync(join(folder, "out"))).toEqual(["tokenizer.json"]);
    expect(readFileSync(join(folder, "out/tokenizer.json"), "utf8")).toBe("earlier");
  });
});

test("an output that outgrows the disk leaves both earlier files as they were", async () => {
  const folder = scratchFolder({ ...FILES, "out/tokenizer_config.json": "earlier" });
  const line = "train good.txt -o out --vocab-size 257 --no-checkpoint --quiet";
  const outcome = await start(folder, line, "ulimit -f 4").ended;
  expect(transcript(outcome)).toMatchSnapshot();
  const out = join(folder, "out");
  expect(readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"))).toEqual([
    "earlier",
    "earlier",
  ]);
});
