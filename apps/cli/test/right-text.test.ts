import { expect, test } from "vitest";
import { prose, run, runJson, scratchFolder, tokenizerText } from "./pairmill.ts";

test("text left out by a guess, and a flag that is overruled, are warnings under --quiet", async () => {
  const names = ["books", "strength-training", "web-dev", "wikipedia"];
  const folder = scratchFolder(
    Object.fromEntries(names.map((name, n) => [`d/${name}.txt`, prose(n, 2000)])),
  );
  const line = "train d -o out --vocab-size 999 --vocab-size 260 --quiet --json";
  const { stdout, stderr } = await run(folder, line);
  expect(stderr).toContain("--vocab-size takes one value");
  expect(stderr).toMatch(/Left out 2 files that are in no split.*--split all/);
  expect(JSON.parse(stdout)).toMatchObject({
    vocabSize: 260,
    warnings: [expect.stringContaining("books.txt")],
  });
});

test("counts that were written to any .tsv are read as counts", async () => {
  const folder = scratchFolder({
    "a.txt": prose(1, 9000),
    "b.tsv": "a good film\t1\nthe end\t1\n",
  });
  await runJson(folder, "count a.txt -o words.tsv");
  await runJson(folder, "merge words.tsv --top 99999 -o top.tsv");
  const inputs = ["a.txt", "words.tsv", "top.tsv"];
  await Promise.all(
    inputs.map((name) => runJson(folder, `train ${name} --vocab-size 300 -o ${name}.out`)),
  );
  expect(new Set(inputs.map((name) => tokenizerText(folder, `${name}.out`))).size).toBe(1);
  expect((await run(folder, "train b.tsv -o out")).stderr).toContain("header");
});

test("ranks hold the same documents out, and eval names a corpus that stands for a tokenizer", async () => {
  const folder = scratchFolder({ "held/a.txt": prose(1, 20_000), "held/b.txt": prose(2, 20_000) });
  const train = "train held --documents lines --holdout 0.2 --vocab-size 300";
  const alone = await run(folder, `${train} -o one`);
  const [line] = /Held out \d+ documents, .*: [\d.]+ bytes per token/.exec(alone.stderr) ?? [];
  const rank = (n: number) =>
    run(folder, `${train} --distributed --checkpoint run --world-size 2 --rank ${n} -o two`);
  const [leader] = await Promise.all([rank(0), rank(1)]);
  expect(leader.stderr).toContain(line);
  expect(tokenizerText(folder, "two")).toBe(tokenizerText(folder, "one"));

  const { status, stderr } = await run(folder, "eval one --on held/a.txt held/b.txt");
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/b\.txt looks like a corpus.*\n.*quotes/),
  ]);
});
