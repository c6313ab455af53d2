// Learning in passes, on real threads and files. Core's tests hold the algorithm to the slow twin.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { train } from "../../../core/dist/index.js";
import { countCorpus, trainCorpus } from "../../dist/index.js";
import { succeed } from "../recipe/posts.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { distinctWords, IN_USE_BYTES, madeUpText, TIGHT } from "./corpus.ts";

const TEXT = madeUpText(500);

beforeAll(() => {
  const reading = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(IN_USE_BYTES);
  return () => reading.mockRestore();
});

test("passes extend a base from a counts file, show their progress, and leave nothing", async () => {
  const words = distinctWords(16_500_000);
  const folder = scratchFolder({ "a.txt": words });
  const [counts, tempDir] = [join(folder, "a.counts"), join(folder, "tmp")];
  await countCorpus([join(folder, "a.txt")], counts);
  const options = { base: await train([TEXT], { vocabSize: 300 }), add: 60 };
  const events = [];
  const onProgress = (event) => events.push(event);
  // That is enough for two threads in a pass.
  const budget = { ...TIGHT, memory: TIGHT.memory + 19 * 2 ** 20 };
  const tight = await trainCorpus([counts], { ...options, ...budget, tempDir, onProgress });
  expect(tight.tokenizer.toFiles()).toEqual((await train([words], options)).toFiles());
  const numbers = new Set(events.flatMap(({ pass }) => pass?.number ?? []));
  expect(numbers.size).toBe(tight.summary.passes);
  expect(numbers.size).toBeGreaterThan(1);
  expect(events.filter(({ message }) => message?.startsWith("learning in passes"))).toHaveLength(1);
  expect(readdirSync(tempDir)).toEqual([]);
});

test("a pass that would leave the words whole stops early", async () => {
  // The first pass for fragments keeps all the pairs of so few letters.
  const words = distinctWords(16_500_000).replace(/[k-z]/g, "j");
  const folder = scratchFolder({ "a.txt": words });
  const expected = await train([words], { vocabSize: 258 });
  // On this clock, no progress event is held back for coming too soon.
  let ms = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => {
    ms += 1000;
    return ms;
  });
  onTestFinished(() => clock.mockRestore());
  const reached = new Map();
  const onProgress = ({ pass }) => pass && reached.set(pass.number, pass.fraction);
  const options = { ...TIGHT, threads: 1, vocabSize: 258, onProgress };
  const { tokenizer } = await trainCorpus([join(folder, "a.txt")], options);
  expect(tokenizer.toFiles()).toEqual(expected.toFiles());
  expect(reached.get(1)).toBe(1);
  expect(reached.get(2)).toBeLessThan(0.75);
});

test("passes learn characters from a mix", async () => {
  const words = distinctWords();
  const folder = scratchFolder({ "a.txt": words, "b.txt": TEXT });
  const options = { alphabet: "chars", vocabSize: 120 };
  const nodes = [
    { id: "a", op: "source", paths: join(folder, "a.txt") },
    { id: "b", op: "source", paths: join(folder, "b.txt") },
    { id: "both", op: "mix", inputs: ["a", "b"], weights: { b: 40 } },
    { id: "out", op: "train", inputs: "both", ...options },
  ];
  const { tokenizer, summary } = (await succeed({ nodes }, TIGHT)).results.out;
  const expected = await train([words, ...Array(40).fill(TEXT)], options);
  expect(tokenizer.toFiles()).toEqual(expected.toFiles());
  expect(summary.passes).toBeGreaterThan(1);
});
