// Superwords on real threads and files. Core's tests hold the algorithm to the slow twin.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { train } from "../../../core/dist/index.js";
import { modelOf, TextCounter, wordSettings } from "../../../core/dist/internal.js";
import { entriesOf } from "../../../core/test/twin/blocks.ts";
import { twinSuperwords } from "../../../core/test/twin/superwords.ts";
import { countCorpus, runRecipe, tokenizeCorpus, trainCorpus } from "../../dist/index.js";
import { readPass } from "../../src/engine/counts/pass-file.ts";
import { prose } from "../prose.ts";
import { jsonLines, succeed } from "../recipe/posts.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { distinctWords, IN_USE_BYTES, madeUpText, TIGHT } from "./corpus.ts";

const OPTIONS = { vocabSize: 700, superwords: 150, eosToken: "<|end|>", normalize: "nfc" };
const FINELY = { threads: 2, shardSize: 8000, chunkSize: 1000 };

const mergesOf = (tokenizer) => [...modelOf(tokenizer).merges].filter((_, i) => i % 3 !== 2);

test("threads, shards and formats change no superword", async () => {
  const texts = [prose(1, 60_000).replaceAll("q.", "<|end|>"), madeUpText(800), prose(2, 9000)];
  const folder = scratchFolder({
    "a.txt": texts[0],
    "b.txt.gz": gzipSync(texts[1]),
    "c.jsonl": jsonLines([{ text: texts[2] }]),
  });
  const inputs = ["a.txt", "b.txt.gz", "c.jsonl"].map((name) => join(folder, name));
  const { tokenizer, summary } = await trainCorpus(inputs, { ...OPTIONS, ...FINELY });
  expect(tokenizer.toFiles()).toEqual((await train(texts, OPTIONS)).toFiles());
  expect(summary).toMatchObject({ superwords: 150, merges: 443, passes: 2, documents: 3 });
});

test("fragments that outgrow the budget spill, and are learned in passes", async () => {
  using _ = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(IN_USE_BYTES);
  const text = distinctWords(6_500_000).replace(/.{99}/g, "$&\n");
  const options = { vocabSize: 400, superwords: 144 };
  const notes = [];
  const onProgress = ({ message }) => notes.push(message);
  const folder = scratchFolder({ "a.txt": text });
  const { tokenizer } = await trainCorpus([folder], { ...options, ...TIGHT, onProgress });
  expect(tokenizer.toFiles()).toEqual((await train([text], options)).toFiles());
  expect(notes.join()).toContain("since the fragments for superwords need");
});

test("a recipe's filters and weights hold for superwords, and fractions are not rounded", async () => {
  const [a, b] = [prose(3, 1500), madeUpText(15)];
  const folder = scratchFolder({
    "a.jsonl": jsonLines([
      { text: a, score: 1 },
      { text: "left out ".repeat(50), score: 0 },
    ]),
    "b.txt": b,
  });
  const options = { vocabSize: 330, superwords: 40 };
  const nodes = [
    { id: "a", op: "source", paths: join(folder, "a.jsonl") },
    { id: "good", op: "filter", inputs: "a", where: "score > 0" },
    { id: "b", op: "source", paths: join(folder, "b.txt") },
    { id: "both", op: "mix", inputs: ["good", "b"], weights: { b: 1.25 } },
    { id: "plain", op: "train", inputs: "both", vocabSize: 290 },
    { id: "super", op: "train", inputs: "both", ...options },
  ];
  const { plain, super: trained } = (await succeed({ nodes })).results;
  const first = {
    tokens: Array.from({ length: 290 }, (_, id) =>
      Buffer.from(plain.tokenizer.decodeBytes([id])).latin1Slice(),
    ),
    merges: mergesOf(plain.tokenizer).flatMap((id, i, all) => (i % 2 ? [] : [[id, all[i + 1]]])),
  };
  const expected = twinSuperwords([a, b], options, { weights: [1, 1.25], first });
  expect(mergesOf(trained.tokenizer)).toEqual(expected.merges.flat());
});

test("counts are refused before any work, as an input and when a recipe changes them", async () => {
  const folder = scratchFolder({ "a.txt": "a b a b", "same.mjs": "export default (all) => all" });
  const [text, counts] = [join(folder, "a.txt"), join(folder, "a.counts")];
  await countCorpus([text], counts);
  const onProgress = vi.fn();
  await expect(trainCorpus([counts], { superwords: 9, onProgress })).rejects.toMatchObject({
    code: "INVALID_OPTION",
    hint: expect.stringContaining("train on the corpus itself"),
  });
  const recipe = (...nodes) => ({
    nodes: [...nodes, { id: "out", op: "train", inputs: nodes.at(-1).id, superwords: 9 }],
  });
  const given = await runRecipe(recipe({ id: "a", op: "source", paths: counts }), { onProgress });
  expect(given.failures.out.message).toContain("holds only the counts of its words");
  const changed = recipe(
    { id: "a", op: "source", paths: text },
    { id: "same", op: "map-counts", inputs: "a", module: join(folder, "same.mjs") },
    { id: "sum", op: "count", inputs: "same" },
  );
  await expect(runRecipe(changed, { onProgress })).rejects.toThrow(
    'the counts that "same" changes',
  );
  expect(onProgress).not.toHaveBeenCalled();
});

test("a filter that gives other text the second time is an error", async () => {
  const folder = scratchFolder({
    "a.txt": "to be or not to be",
    "once.mjs": `import { appendFileSync, statSync } from "node:fs";
      const log = new URL("log", import.meta.url);
      export default (text) => (appendFileSync(log, "x"), "a b ".repeat(statSync(log).size));`,
  });
  const nodes = [
    { id: "a", op: "source", paths: join(folder, "a.txt") },
    { id: "more", op: "module", inputs: "a", module: join(folder, "once.mjs") },
    { id: "out", op: "train", inputs: "more", vocabSize: 260, superwords: 2 },
  ];
  expect((await runRecipe({ nodes })).failures.out).toMatchObject({ code: "MISMATCH" });
});

test("threads tokenize one word that is far longer than their buffers", async () => {
  const text = prose(4, 300_000).replaceAll(".\n", " ");
  const tokenizer = await train([text.slice(0, 30_000)], { vocabSize: 500, superwords: 100 });
  const folder = scratchFolder({ "a.txt": text });
  const output = join(folder, "ids.bin");
  await tokenizeCorpus(tokenizer, [join(folder, "a.txt")], output, { ...FINELY, bufferSize: 4000 });
  const ids = Uint16Array.from(tokenizer.encode(text));
  expect(readFileSync(output).equals(Buffer.from(ids.buffer))).toBe(true);
});

test("a pass file of version 1 gives the buckets that it always has", async () => {
  const folder = fileURLToPath(new URL("fixtures", import.meta.url));
  const pass = await readPass(folder, {
    hash: "868459496c174635ac021b2d95a16cdccec04fbaadc0572cbfdb8e09cfa9a3c9",
  });
  const counter = new TextCounter(wordSettings({ regex: "\\d" }), pass);
  counter.add({ bytes: Buffer.from("to be to"), ends: Uint32Array.of(8) });
  // The tokens are "to", " ", "b", "e", " " and "to", and each of their pairs has a bucket to itself.
  expect(await entriesOf(counter.drain())).toEqual(
    [4, 9, 23, 33, 57].map((bucket) => [String.fromCharCode(0, 0, bucket), 1]),
  );
});
