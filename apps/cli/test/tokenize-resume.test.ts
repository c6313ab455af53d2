import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { prose, runJson, scratchFolder, start } from "./pairmill.ts";

const TEXT = prose(1, 200_000);
const TOKENIZE =
  "tokenize tokenizer.json a.txt --documents lines --layout megatron --append-eos --file-tokens 4000 --shard-size 8KiB";

const filesIn = (folder: string) =>
  readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => [name, readFileSync(join(folder, name), "base64")]);

test("a killed tokenize goes on from its last file, and ends with the same bytes", async () => {
  const tokenizer = await train([TEXT], { vocabSize: 400, eosToken: "</s>" });
  const folder = scratchFolder({ "a.txt": TEXT, ...tokenizer.toFiles() });
  await runJson(folder, `${TOKENIZE} -o whole/t.bin`);
  for (const awaited of ["t-00003.bin", "t-00009.idx"]) {
    const { child, ended } = start(folder, `${TOKENIZE} -o killed/t.bin`);
    while (child.exitCode === null && !existsSync(join(folder, "killed", awaited))) await sleep(1);
    child.kill("SIGKILL");
    await ended;
  }
  const { bytesReused } = await runJson(folder, `${TOKENIZE} -o killed/t.bin`);
  expect(bytesReused).toBeGreaterThan(0);
  expect(filesIn(join(folder, "killed"))).toEqual(filesIn(join(folder, "whole")));
});
