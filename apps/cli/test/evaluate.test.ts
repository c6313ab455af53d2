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
    "
  `);
});

test("eval marks the best of each row, unless it drops text, and aligns wide names", async () => {
  const folder = scratchFolder({ "t/en.txt": "low low low", "t/日本語.txt": "低い 低い 低い" });
  await runJson(folder, "train t/en.txt --vocab-size 259 -o english");
  await runJson(folder, "train t --vocab-size 262 -o both");
  await runJson(folder, "train t --pattern whitespace --alphabet chars --vocab-size 20 -o words");
  const { stdout } = await run(folder, "eval english both words --on t --by-file --parallel");
  expect(stdout).toMatchInlineSnapshot(`
    "Bytes per token, and against the first tokenizer; more is cheaper
    Corpus      english                both               words
    en.txt        3.667  *   2.200 (-40.0%)       3.667 (+0.0%)  !
    日本語.txt    1.000     2.500 (+150.0%)  *  6.667 (+566.7%)  !
    All           1.348      2.385 (+76.9%)  *  5.167 (+283.3%)  !

    Tokens, and against the cheapest translation
    Translation                 english                      both                 words
    en.txt                    3 (1.00×)  *              5 (1.00×)             3 (1.00×)  !
    日本語.txt               20 (6.67×)                 8 (1.60×)  *          3 (1.00×)  !
    Worst        日本語.txt: 20 (6.67×)     日本語.txt: 8 (1.60×)  *  en.txt: 3 (1.00×)  !
    Gini                          0.370                     0.115  *              0.000  !

    * the best of its row
    ! does not give this text back, so it may look cheaper than it is, and is never marked as the best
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
  const { stdout } = await run(folder, "run r/recipe.json");
  expect(stdout).toMatch(/Corpus +extended +cut +r\/base\n/);
  expect(stdout).toContain("Wrote r/report.json, r/report.html");
  expect((await run(folder, "export r/base --to gpt2 -o quiet --quiet")).stdout).toBe("");
  for (const file of ["r/report.html", "r/extended/new_tokens.json"]) {
    expect(existsSync(join(folder, file))).toBe(true);
  }
});
