import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { madeUpText } from "../../../packages/stream/test/run/corpus.ts";
import { run, runJson, scratchFolder, tokenizerText } from "./pairmill.ts";

test("eval prints a table in which a file's name stays text", async () => {
  const name = "b\x1b[2J\n.txt";
  const folder = scratchFolder({ "a.txt": "low low", [name]: "new" });
  await runJson(folder, "train a.txt --vocab-size 258 -o out");
  const { stdout } = await run(folder, ["eval", "out", "--on", "a.txt", "--on", name]);
  expect(stdout).toMatchInlineSnapshot(`
    "Corpus              Tokenizer  Tokens  Bytes/token  Tokens/word  Vocab used  Unknown  Rényi
    a.txt               out             3        2.333        1.500        0.8%        0  0.102
    "b\\u001b[2J\\n.txt"  out             3        1.000        3.000        1.2%        0  0.198

    out: a byte of "b\\u001b[2J\\n.txt" costs 2.33 times one of a.txt
    "
  `);
});

test("a recipe extends, exports and compares", async () => {
  const nodes = [
    { id: "text", op: "source", paths: "a.txt" },
    { id: "large", op: "train", inputs: "text" },
    { id: "extended", op: "train", inputs: "text", base: "base", add: 100 },
    { id: "cut", op: "export", inputs: "large", to: "hf", vocabSize: 300, output: "cut" },
    {
      id: "report",
      op: "eval",
      inputs: ["extended", "cut"],
      against: "base",
      on: ["a.txt"],
      output: "report.json",
      html: "report.html",
    },
  ];
  const recipe = JSON.stringify({ settings: { vocabSize: 400 }, nodes });
  const folder = scratchFolder({ "r/a.txt": madeUpText(300), "r/recipe.json": recipe });
  await runJson(folder, "train r/a.txt --vocab-size 300 -o r/base");
  const { compression } = (await runJson(folder, "run r/recipe.json")).results.extended;

  expect(tokenizerText(folder, "r/extended")).toBe(tokenizerText(folder, "r/large"));
  expect(tokenizerText(folder, "r/cut")).toBe(tokenizerText(folder, "r/base"));
  const { tokenizers } = JSON.parse(readFileSync(join(folder, "r/report.json"), "utf8"));
  expect(tokenizers.map(({ name, results }) => [name, results[0].bytesPerToken])).toEqual([
    ["extended", compression.bytesPerTokenAfter],
    ["cut", compression.bytesPerTokenBefore],
    ["r/base", compression.bytesPerTokenBefore],
  ]);
  for (const file of ["r/report.html", "r/extended/new_tokens.json"]) {
    expect(existsSync(join(folder, file))).toBe(true);
  }
});
