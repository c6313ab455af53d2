// A project can end up with two copies of core: its own, and the one that another package pins.
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import * as core from "../../core/dist/index.js";
import { evaluate, saveTokenizer, tokenizeCorpus, trainCorpus } from "../dist/index.js";
import { scratchFolder } from "./scratch-folder.ts";

const TEXT = "red rod red rod";

async function secondCopy(folder: string): Promise<typeof core> {
  const [from, to] = [join(import.meta.dirname, "../../core"), join(folder, "packages/core")];
  for (const name of ["dist", "package.json"]) {
    cpSync(join(from, name), join(to, name), { recursive: true });
  }
  symlinkSync(join(from, "node_modules"), join(to, "node_modules"), "junction");
  return import(pathToFileURL(join(to, "dist/index.js")).href);
}

test("a tokenizer from another copy is refused by name, and the hint's way out works", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const inputs = [join(folder, "a.txt")];
  const foreign = await (await secondCopy(folder)).train([TEXT], { vocabSize: 257 });
  expect(foreign).not.toBeInstanceOf(core.Tokenizer);
  for (const use of [
    () => core.train([TEXT], { base: foreign, add: 1 }),
    () => core.newTokens(foreign, foreign),
    () => trainCorpus(inputs, { base: foreign, add: 1 }),
    () => tokenizeCorpus(foreign, inputs, join(folder, "ids.bin")),
    () => evaluate([["a", foreign]], [["a", inputs]]),
    () => saveTokenizer(foreign, join(folder, "out"), { base: foreign }),
  ]) {
    await expect(async () => use()).rejects.toMatchObject({
      code: "MISMATCH",
      message: expect.stringContaining("another copy of @pairmill/core"),
    });
  }
  const own = core.Tokenizer.fromJSON(foreign.toJSON());
  expect((await core.train([TEXT], { base: own, add: 1 })).vocabSize).toBe(258);
});

test("an error from another copy is a PairmillError", async () => {
  const { PairmillError } = await secondCopy(scratchFolder());
  class Subclass extends core.PairmillError {}
  const error = new PairmillError("INVALID_ID", "no such id");
  expect(PairmillError).not.toBe(core.PairmillError);
  expect(error instanceof core.PairmillError).toBe(true);
  expect(error instanceof Subclass).toBe(false);
  expect(new Error("other") instanceof core.PairmillError).toBe(false);
});
