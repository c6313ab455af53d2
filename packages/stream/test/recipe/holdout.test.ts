import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { countCorpus, evaluate, trainCorpus } from "../../dist/index.js";
import { prose } from "../prose.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { textsOf } from "../texts-of.ts";
import { jsonLines, succeed } from "./posts.ts";

const TEXTS = prose(3, 40_000).split("\n").filter(Boolean);
const records = (texts: string[]) => jsonLines(texts.map((text) => ({ text })));
const HOLDOUT = { holdout: 0.2, seed: 5 };

test("the two sides are a partition, by the seed and the text alone", async () => {
  const numbers = Array.from({ length: 5000 }, (_, n) => `n${n}`);
  const folder = scratchFolder({
    "a.jsonl": records(numbers),
    "b.csv.gz": gzipSync(
      `id,text\n${numbers
        .toReversed()
        .map((n) => `1,${n}\n`)
        .join("")}`,
    ),
  });
  const held = (name, options) => textsOf(join(folder, name), { heldOut: true, ...options });
  const tenth = await held("a.jsonl", { holdout: 0.1 });
  const rest = await textsOf(join(folder, "a.jsonl"), { holdout: 0.1 });
  expect([...tenth, ...rest].sort()).toEqual(numbers.toSorted());
  expect(tenth.length / 5000).toBeCloseTo(0.1, 1.5);
  expect(await held("b.csv.gz", { holdout: 0.1 })).toEqual(tenth.toReversed());
  expect(await held("a.jsonl", { holdout: 0.3 })).toEqual(expect.arrayContaining(tenth));
  const other = new Set(await held("a.jsonl", { holdout: 0.5, seed: 1 }));
  expect(tenth.filter((text) => other.has(text)).length / tenth.length).toBeCloseTo(0.5, 0.8);
  // What a seed sets aside is part of the output, in every later version too.
  expect(tenth.slice(0, 5).join()).toMatchInlineSnapshot(`"n28,n41,n70,n76,n86"`);
});

test("training, counting, evaluating and recipes set the same documents aside", async () => {
  const corpus = scratchFolder({
    "a.jsonl": records(TEXTS),
    "b.jsonl.gz": gzipSync(records(TEXTS.slice(0, 50))),
  });
  const held = await textsOf(corpus, { ...HOLDOUT, heldOut: true });
  const folder = scratchFolder({ "rest.jsonl": records(await textsOf(corpus, HOLDOUT)) });
  const expected = await trainCorpus([join(folder, "rest.jsonl")], { vocabSize: 400 });
  const json = JSON.stringify(expected.tokenizer);
  const bytes = Buffer.byteLength(held.join(""));
  const tokens = held.reduce((sum, text) => sum + expected.tokenizer.encode(text).length, 0);

  const options = { ...HOLDOUT, vocabSize: 400, threads: 2, shardSize: 3000 };
  const { tokenizer, summary } = await trainCorpus([corpus], options);
  expect(JSON.stringify(tokenizer)).toBe(json);
  expect(summary.holdout).toEqual({
    documents: held.length,
    bytes,
    tokens,
    bytesPerToken: bytes / tokens,
  });

  const counts = async (input, more) => {
    await countCorpus([input], join(folder, "a.counts.tsv"), more);
    return readFileSync(join(folder, "a.counts.tsv"), "utf8");
  };
  expect(await counts(corpus, HOLDOUT)).toBe(await counts(join(folder, "rest.jsonl"), {}));

  const evaluation = await evaluate([["t", tokenizer]], [["c", [corpus]]], HOLDOUT);
  expect(evaluation.tokenizers[0].results[0]).toMatchObject({ tokens });

  const { results } = await succeed({
    settings: { ...HOLDOUT, vocabSize: 400 },
    nodes: [
      { id: "text", op: "source", paths: corpus },
      { id: "t", op: "train", inputs: "text" },
      { id: "e", op: "eval", inputs: "t", on: corpus, output: join(folder, "e.json") },
    ],
  });
  expect(JSON.stringify(results.t.tokenizer)).toBe(json);
  expect(results.e.evaluation.corpora[0]).toMatchObject({ documents: held.length, bytes });
});

test("a holdout that can mean nothing is refused, and one that caught nothing is a warning", async () => {
  const folder = scratchFolder({ "a.txt": "one document", "a.jsonl": records(TEXTS.slice(0, 3)) });
  const train = (name, holdout) => trainCorpus([join(folder, name)], { holdout, vocabSize: 260 });
  await expect(train("a.txt", 0.5)).rejects.toThrow("is one document");
  await expect(train("a.jsonl", 1)).rejects.toThrow("`holdout`");
  await expect(textsOf(folder, { heldOut: true })).rejects.toThrow("needs `holdout`");
  const { summary } = await train("a.jsonl", 1e-9);
  expect(summary.warnings).toEqual([expect.stringContaining("there are none")]);
});
