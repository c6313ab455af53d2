import { describe, expect, test } from "vitest";
import { twinTrain } from "../../../packages/core/test/twin/merges.ts";
import { CORPUS, singleMachine, TRAIN } from "./cluster-corpus.ts";
import { prose, run, runJson, scratchFolder, start, tokenizerText } from "./pairmill.ts";
import { REDIS, startRedis } from "./redis.ts";

const REGEXES = ["\\p{N}{1,2}", "[^a-m]?\\p{L}+"];
const FLAGS = REGEXES.map((regex) => `--regex ${regex}`).join(" ");
const TEXT = prose(1, 100_000);

const preTokenizersIn = (folder: string, output?: string) =>
  JSON.parse(tokenizerText(folder, output)).pre_tokenizer.pretokenizers;

describe("repeated regexes", () => {
  test("let threads share a document that is larger than the buffer", async () => {
    const folder = scratchFolder({ "a.txt": TEXT });
    const sizes = "--threads 2 --shard-size 16KiB --chunk-size 4KiB --buffer-size 16KiB";
    await runJson(folder, `train a.txt -o out --vocab-size 280 ${FLAGS} ${sizes}`);
    const { vocab, merges } = JSON.parse(tokenizerText(folder)).model;
    expect(merges.map((pair) => pair.map((token) => vocab[token]))).toEqual(
      twinTrain([TEXT], { regex: REGEXES, vocabSize: 280 }).merges,
    );
    expect(preTokenizersIn(folder).map((step) => step.pattern?.Regex)).toEqual([
      ...REGEXES,
      undefined,
    ]);
  });

  test("give the same bytes on ranks, from counts and in a recipe", async () => {
    const nodes = [
      { id: "text", op: "source", paths: "corpus" },
      { id: "recipe", op: "train", inputs: "text", regex: REGEXES, vocabSize: 900 },
    ];
    const recipe = JSON.stringify({ settings: { digits: 2 }, nodes });
    const folder = scratchFolder({ ...CORPUS, "recipe.json": recipe });
    await Promise.all(
      [0, 1].map((rank) => runJson(folder, `${TRAIN} ${FLAGS} --rank ${rank} --world-size 2`)),
    );
    await runJson(folder, `count corpus -o a.counts ${FLAGS}`);
    await runJson(folder, "train a.counts -o counted --vocab-size 900");
    await runJson(folder, "run recipe.json");
    const expected = await singleMachine({ regex: REGEXES });
    for (const output of ["out", "counted", "recipe"]) {
      expect(tokenizerText(folder, output), output).toBe(expected);
    }
  });

  test.skipIf(!REDIS)("give the same bytes on a queue", async () => {
    const [folder, { url }] = [scratchFolder(CORPUS), await startRedis()];
    await start(folder, `worker --queue ${url} --threads 1`).says(/Waiting for work/);
    await runJson(folder, `${TRAIN} ${FLAGS} --queue ${url}`);
    expect(tokenizerText(folder)).toBe(await singleMachine({ regex: REGEXES }));
  });
});

test("--digits shapes the words, the estimate and the saved regex, and a base must agree", async () => {
  const folder = scratchFolder({ "a.txt": "123456\n".repeat(50) });
  const trained = await runJson(folder, "train a.txt -o out --digits 2");
  expect([trained.words, trained.distinctWords]).toEqual([200, 4]);
  expect(preTokenizersIn(folder)[0].pattern.Regex).toContain("|\\p{N}{1,2}|");
  expect((await run(folder, "estimate a.txt --pattern deepseek3 --digits 1")).status).toBe(0);

  const extend = "train a.txt -o more --base out --add 1 --pattern o200k --digits";
  expect((await run(folder, `${extend} 2`)).status).toBe(0);
  expect((await run(folder, `${extend} 3`)).stderr).toContain("does not suit");
});

test("tiktoken cannot take deepseek3", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  await runJson(folder, "train a.txt -o out --vocab-size 300 --pattern deepseek3");
  const { stderr } = await run(folder, ["export", "out", "--to", "tiktoken", "-o", "x"]);
  expect(stderr).toContain("three splits in a row");
});

test("a run warns of tiktoken's possessive count before it counts", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const train = "train a.txt -o out --vocab-size 300 --regex";
  const { stderr } = await run(folder, `${train} \\p{L}+|\\p{N}{1,3}+`);
  expect(stderr).toMatch(/warning: the regex repeats a count.*--pattern cl100k.*Counted/s);
  expect((await run(folder, `${train} \\p{L}+|[{1}+]|\\p{N}{1,3}`)).stderr).not.toContain("count:");
});

test("training and tokenizing say when a regex stays on RegExp", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const train = "train a.txt -o out --vocab-size 300 --regex (?<=ab)c|\\p{L}+";
  for (const line of [train, "tokenize out a.txt -o ids.npy"]) {
    expect((await run(folder, line)).stderr).toContain("RegExp, since it looks behind by more");
  }
});
