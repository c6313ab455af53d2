// What a run does with the part of its budget that is spare. The CLI's tests hold real peaks to it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { countCorpus, trainCorpus } from "../../dist/index.js";
import { scratchFolder } from "../scratch-folder.ts";
import { madeUpText } from "./corpus.ts";

const MiB = 2 ** 20;
const IN_USE_BYTES = 100 * MiB;
const withSpare = (spareMiB) => ({ memory: IN_USE_BYTES + spareMiB * MiB });

// A real reading includes earlier tests' garbage, which may be freed at any moment.
beforeAll(() => {
  const reading = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(IN_USE_BYTES);
  return () => reading.mockRestore();
});

test("a tight budget spills to the same counts file, and leaves nothing behind", async () => {
  const words = Array.from({ length: 1_500_000 }, (_, i) => (i * 7919).toString(36));
  const folder = scratchFolder({ "a.txt": words.join("\n") });
  const count = async (name, options) => {
    const [output, trace] = [join(folder, `${name}.counts`), join(folder, `${name}.json`)];
    await countCorpus([join(folder, "a.txt")], output, {
      pattern: "whitespace",
      tempDir: join(folder, "tmp"),
      trace,
      ...options,
    });
    const { traceEvents } = JSON.parse(readFileSync(trace, "utf8"));
    const saves = traceEvents.filter((event) => event.name === "saved").length;
    return { bytes: readFileSync(output), saves };
  };
  const tight = await count("tight", { threads: 2, ...withSpare(100) });
  const free = await count("free", { threads: 1, ...withSpare(2000) });
  expect(tight.saves).toBeGreaterThan(2);
  expect(free.saves).toBe(1);
  expect(tight.bytes.equals(free.bytes)).toBe(true);
  expect(readdirSync(join(folder, "tmp"))).toEqual([]);
});

test("a budget too small to count in is refused with the one that is needed", async () => {
  await expect(
    trainCorpus([scratchFolder({ "a.txt": "a b" })], withSpare(1)),
  ).rejects.toMatchObject({
    code: "OUT_OF_MEMORY",
    hint: expect.stringMatching(/^pass `memory: \d+` or more$/),
  });
});

test("a run learns on fewer threads rather than refuse", async () => {
  // Eight threads would take 140 MiB before the first word.
  const options = { threads: 8, shardSize: 5000, vocabSize: 300, ...withSpare(130) };
  const { tokenizer } = await trainCorpus([scratchFolder({ "a.txt": madeUpText(2000) })], options);
  expect(tokenizer.vocabSize).toBe(300);
});

test("a refusal to learn says when no counts are kept", async () => {
  const options = { threads: 1, vocabSize: 1_000_000, ...withSpare(100) };
  await expect(
    trainCorpus([scratchFolder({ "a.txt": madeUpText(2000) })], options),
  ).rejects.toThrow(/learning needs .*\n {2}this run keeps no counts/);
});
