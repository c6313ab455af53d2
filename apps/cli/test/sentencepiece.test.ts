import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { fromSentencePiece, toSentencePiece } from "@pairmill/core/sentencepiece";
import { describe, expect, test } from "vitest";
import { prose, run, runJson, scratchFolder, start } from "./pairmill.ts";
import { REDIS, startRedis } from "./redis.ts";

const TEXT = `${prose(1, 60_000)}\n${"日本語の文章、そして中文。\n".repeat(9)}`;
const READ = "a.txt --documents lines --shard-size 8KiB";
const WORDS = "--sentencepiece --no-split-digits --special [INST] --added [REF]";
const TRAIN = `train ${READ} ${WORDS} --vocab-size 700 -o out`;
const OPTIONS = {
  sentencepiece: true,
  splitDigits: false,
  specials: ["[INST]"],
  added: ["[REF]"],
};

const trained = await train(TEXT.split("\n"), { ...OPTIONS, vocabSize: 700 });
const MODEL = toSentencePiece(trained);
const FILES = { "a.txt": TEXT, "km.txt": "ខ្មែរ ភាសាខ្មែរ ខ្មែរ\n".repeat(3), "old.v1": MODEL };

const bytesOf = (...path: string[]) => new Uint8Array(readFileSync(join(...path)));

function expectLibraryFiles(folder: string, expected = trained) {
  expect(bytesOf(folder, "out/tokenizer.model")).toEqual(toSentencePiece(expected));
  for (const [name, text] of Object.entries(expected.toFiles())) {
    expect(readFileSync(join(folder, "out", name), "utf8")).toBe(text);
  }
}

describe("--sentencepiece gives the library's files", () => {
  test("on ranks with threads", async () => {
    const folder = scratchFolder(FILES);
    await Promise.all(
      [0, 1].map((rank) => runJson(folder, `${TRAIN} --threads 2 --rank ${rank} --world-size 2`)),
    );
    expectLibraryFiles(folder);
  });

  test.skipIf(!REDIS)("on the queue", async () => {
    const [folder, { url }] = [scratchFolder(FILES), await startRedis()];
    start(folder, `worker --queue ${url} --threads 1`);
    await runJson(folder, `${TRAIN} --queue ${url}`);
    expectLibraryFiles(folder);
  });

  test("from a counts file, whose words estimate foresees", async () => {
    const folder = scratchFolder(FILES);
    const forecast = await runJson(folder, `estimate ${READ} ${WORDS}`);
    const counted = await runJson(folder, `count ${READ} ${WORDS} -o a.counts`);
    expect(forecast.distinctWords.expected).toBe(counted.distinctWords);
    await runJson(folder, "train a.counts --vocab-size 700 -o out");
    expectLibraryFiles(folder);
  });

  test("from the merges of a smaller run, and finished in another way", async () => {
    const folder = scratchFolder(FILES);
    const { merges } = await runJson(folder, TRAIN.replace("700", "600"));
    const finishing = "--specials-at last --reserved 2 --add-bos";
    expect((await runJson(folder, `${TRAIN} ${finishing}`)).mergesReused).toBe(merges);
    const options = { ...OPTIONS, vocabSize: 700, specialsAt: "last", reserved: 2, addBos: true };
    expectLibraryFiles(folder, await train(TEXT.split("\n"), options));
  });

  test("in a recipe, which exports a smaller model", async () => {
    const recipe = `settings: ${JSON.stringify({ ...OPTIONS, vocabSize: 700 })}
nodes:
  - { id: text, op: source, paths: a.txt, documents: lines }
  - { id: out, op: train, inputs: text, output: out }
  - { id: small, op: export, inputs: out, to: sentencepiece, vocabSize: 600, output: small.model }`;
    const folder = scratchFolder({ ...FILES, "recipe.yaml": recipe });
    await runJson(folder, "run recipe.yaml");
    expectLibraryFiles(folder);
    expect(bytesOf(folder, "small.model")).toEqual(toSentencePiece(trained.truncate(600)));
  });
});

test("a model file of any name is a tokenizer, and converts both ways", async () => {
  const folder = scratchFolder(FILES);
  const { stdout } = await run(folder, "inspect old.v1");
  expect(stdout).toContain("--added '[REF]'");
  expect(stdout).toContain("--sentencepiece --no-split-digits");
  await runJson(folder, "export old.v1 --to hf -o out");
  expectLibraryFiles(folder);
  await runJson(folder, "export out/tokenizer.json --to sentencepiece -o back.model");
  expect(bytesOf(folder, "back.model")).toEqual(MODEL);
});

test("a damaged model is refused with its name", async () => {
  const { stderr } = await run(
    scratchFolder({ "cut.model": MODEL.slice(0, 999) }),
    "encode cut.model",
  );
  expect(stderr).toMatch(/^error: cut.model: the SentencePiece model/);
});

test("extending a model adds characters first, and writes both files", async () => {
  const folder = scratchFolder(FILES);
  const { stderr } = await run(folder, "train km.txt --base old.v1 --add 12 -o out");
  expect(stderr).toContain("that the base lacked take 9 of the new ids");
  expectLibraryFiles(
    folder,
    await train([FILES["km.txt"]], { base: fromSentencePiece(MODEL), add: 12 }),
  );
  const { tokens } = JSON.parse(readFileSync(join(folder, "out/new_tokens.json"), "utf8"));
  expect(tokens.map(({ id }) => id - 700)).toEqual([...Array(12).keys()]);
});

test("a model file does not outlive the tokenizer.json that it went with", async () => {
  const folder = scratchFolder({ ...FILES, "out/tokenizer.model": MODEL });
  await runJson(folder, "train km.txt --vocab-size 260 -o out");
  expect(readdirSync(join(folder, "out")).filter((name) => name.includes("model"))).toEqual([
    "tokenizer.model.old",
  ]);
});
