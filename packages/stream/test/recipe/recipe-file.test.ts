import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { planRecipe, runRecipe } from "../../dist/index.js";
import { wholeSchema } from "../../src/recipes/schema.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { jsonLines, readJsonLines, succeed } from "./posts.ts";

const VERSION_1 = readFileSync(new URL("fixtures/version-1.yaml", import.meta.url), "utf8");

it("runs a recipe of version 1 that has every operator", async () => {
  const folder = scratchFolder({
    "recipe.yaml": VERSION_1,
    "posts.jsonl": jsonLines([
      { body: "old", score: 1, at: "2019-01-01" },
      { body: "ab", score: 1, at: "2020-01-01" },
      { body: "ab 12 cdefg\nab", score: 1, at: "2021-01-01" },
      { body: "poor", score: 0, at: "2022-01-01" },
      { body: "ab", score: 2, at: "2023-01-01" },
      { body: "new", score: 2, at: "2024-01-01" },
    ]),
    "own.mjs": `
      export const shout = ({ text }, { mark }) => text.toUpperCase() + mark;
      export async function* common(entries) {
        for await (const [word, count] of entries) if (count > 1) yield [word.toLowerCase().replace("!", ""), count];
      }`,
  });
  expect(
    (await planRecipe(join(folder, "recipe.yaml"))).counts.map(({ nodes }) => nodes.at(-1)),
  ).toEqual(["loud", "good"]);
  expect(existsSync(join(folder, "tiny"))).toBe(false);

  await succeed(join(folder, "recipe.yaml"));
  expect(readJsonLines(join(folder, "kept.jsonl")).map(({ text }) => text)).toEqual([
    "AB N CD!",
    "AB!",
    "AB!",
  ]);
  expect(readFileSync(join(folder, "words.counts.tsv"), "utf8")).toBe("ab\t34\ncd\t10\nn\t10\n");
  const { model } = JSON.parse(readFileSync(join(folder, "tiny/tokenizer.json"), "utf8"));
  expect(model.merges).toEqual([
    ["a", "b"],
    ["c", "d"],
  ]);
  const { tokenizers } = JSON.parse(readFileSync(join(folder, "scores.json"), "utf8"));
  expect(tokenizers).toMatchObject([
    { name: "tiny", vocabSize: 258 },
    { name: "less", vocabSize: 257 },
  ]);
});

it("publishes the schema that it checks by (vitest --update rewrites the file)", async () => {
  const schema = await wholeSchema();
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    "../../recipe.schema.json",
  );
  const isValid = (text) => new Validator(schema, "7").validate(parse(text)).valid;
  expect(isValid(VERSION_1)).toBe(true);
  expect(isValid(VERSION_1.replace("into: lines", "onto: lines"))).toBe(false);
});

const START = "nodes:\n  - { id: a, op: source, paths: unread }\n";

it.for([
  ["  - { id: a, op: train, inputs: a }", /line 3: the id "a" is used twice; first at .*line 2/],
  [
    "  - { id: t, op: trian, inputs: a }",
    /line 3: there is no operator "trian"\ndid you mean train/,
  ],
  [
    "  - id: t\n    op: train\n    inputs:\n      - a\n      - b",
    /line 7: "t" has an unknown input, "b"/,
  ],
  [
    "  - id: t\n    op: train\n    inputs: a\n    vocab_size: 9",
    /line 6: .* no parameter "vocab_size"\ndid you mean vocabSize/,
  ],
  [
    "  - id: t\n    op: train\n    inputs: a\n    vocabSize: 9",
    /line 6: "t": a vocabulary of 9 .*\n.*`vocabSize: 256`/,
  ],
  [
    "  - { id: t, op: train, inputs: a, vocabSize: big }",
    /line 3: vocabSize .* cannot be "big"\ngive a whole number/,
  ],
  ["  - { id: t, op: train }", /line 3: the train node "t" needs inputs/],
  [
    "  - { id: b, op: count, inputs: [a, d] }\n  - { id: c, op: count, inputs: b }\n  - { id: d, op: count, inputs: c }",
    /line 3: .*cycle: b → c → d → b/,
  ],
  ["  - id: f\n    op: filter\n    inputs: a\n    where: a ><", /line 6: "f": `where` "a ><"/],
  [
    "  - { id: c, op: count, inputs: a }\n  - { id: m, op: map, inputs: c, maxChars: 1 }",
    /line 4: "m": it takes documents, and its input "c" gives counts/,
  ],
  ["  - { id: m, op: mix, inputs: a, weights: { b: 1 } }", /line 3: "m": weights names "b"/],
  ["  - { id: m, op: mix, inputs: a, temperature: 2 }", /line 3: "m": it leads to no result/],
  [
    "  - { id: t, op: train, inputs: a }\n  - { id: u, op: train, inputs: a, output: t }",
    /line 4: "u": "t" writes .* too/,
  ],
  [
    "  - { id: c, op: count, inputs: a, pattern: gpt2 }\n  - { id: t, op: train, inputs: c, pattern: qwen2 }",
    /line 4: .*two values of pattern/,
  ],
  ["  - { id: t, id: u }", /line 3: Map keys must be unique/],
  ["version: 2", /line 3: this is a recipe of version 2/],
])(
  "names the line of the mistake in %j, before looking for any input",
  async ([rest, expected]) => {
    const folder = scratchFolder({ "recipe.yaml": `${START}${rest}\n` });
    const { message, hint } = await runRecipe(join(folder, "recipe.yaml")).catch((error) => error);
    expect(`${message}\n${hint}`).toMatch(expected);
  },
);
