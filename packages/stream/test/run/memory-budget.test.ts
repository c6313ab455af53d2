// What a run does with the part of its budget that is spare. The CLI's tests hold real peaks to it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { countCorpus, loadTokenizer, trainCorpus } from "../../dist/index.js";
import { jsonLines } from "../recipe/posts.ts";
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

const LONG_TEXT = madeUpText(1000).repeat(60);

/** Blocks that are stored as they are, which fill a window like any others. */
function zstdFrame(bytes, windowLog) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3])];
  for (let at = 0; at < bytes.length; at += 1000) {
    const block = bytes.subarray(at, at + 1000);
    parts.push(Buffer.from([(block.length << 3) & 0xff, block.length >> 5, 0]), block);
  }
  return Buffer.concat([...parts, Buffer.of(1, 0, 0)]);
}

test.each([
  ["the first record", () => ({ "a.jsonl": jsonLines([{ text: LONG_TEXT.repeat(2) }]) })],
  ["a later record", () => ({ "a.jsonl": jsonLines([{ text: "a" }, { text: LONG_TEXT }]) })],
  ["text with no place to cut", () => ({ "a.txt": "a".repeat(5e6) })],
  [
    "the window of a second frame",
    () => ({
      "a.zst": Buffer.concat([
        zstdFrame(Buffer.from(madeUpText(2000)), 20),
        zstdFrame(Buffer.from(LONG_TEXT.repeat(10)), 26),
      ]),
    }),
  ],
  [
    "a cell",
    (folder) => {
      const database = new Database(join(folder, "a.db"));
      database.exec("CREATE TABLE docs (text TEXT)");
      database.prepare("INSERT INTO docs VALUES (?)").run(LONG_TEXT);
      database.close();
    },
  ],
])("%s that has no room is refused with a budget that works", async (_name, make) => {
  const own = scratchFolder();
  const files = make(own);
  const [inputs, options] = [[files ? scratchFolder(files) : own], { vocabSize: 300, threads: 2 }];
  const refusal = await trainCorpus(inputs, { ...options, ...withSpare(105) }).catch((e) => e);
  expect(refusal.code).toBe("LIMIT_EXCEEDED");
  const memory = Number(/`memory: (\d+)`/.exec(refusal.hint)[1]);
  expect((await trainCorpus(inputs, { ...options, memory })).summary.bytes).toBeGreaterThan(4e6);
});

test("a record that is too long for many threads is counted on fewer", async () => {
  const folder = scratchFolder({ "a.jsonl": jsonLines([{ text: "a" }, { text: LONG_TEXT }]) });
  const options = { vocabSize: 300, threads: 4, shardSize: MiB / 2 };
  const tight = await trainCorpus([folder], { ...options, ...withSpare(260) });
  const free = await trainCorpus([folder], { ...options, ...withSpare(9000) });
  expect(tight.tokenizer.toFiles()).toEqual(free.tokenizer.toFiles());
  expect(tight.summary.bytes).toBe(free.summary.bytes);
});

test("a list of files, and a tokenizer, are refused before they are held", async () => {
  const files = Array.from({ length: 4200 }, (_, index) => [`${index}.txt`, "a"]);
  const folderOfFiles = scratchFolder(Object.fromEntries(files));
  await expect(
    countCorpus([folderOfFiles], join(folderOfFiles, "a.counts"), withSpare(1)),
  ).rejects.toThrow("the list of 4,200 files needs");
  const folder = scratchFolder({ "tokenizer.json": "not parsed".repeat(1e6) });
  await expect(loadTokenizer(folder, withSpare(50))).rejects.toMatchObject({
    code: "OUT_OF_MEMORY",
  });
});

test("a learning thread that dies is an error", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on("worker", note);
  const onProgress = ({ type, phase }) => {
    if (type === "finished" && phase === "load") return workers.at(-1).terminate();
  };
  const options = { threads: 2, shardSize: 5000, onProgress, ...withSpare(2000) };
  await expect(trainCorpus([scratchFolder({ "a.txt": madeUpText(3000) })], options))
    .rejects.toThrow("a thread ended early")
    .finally(() => process.off("worker", note));
});

test("the budget that is suggested for superwords covers their passes", async () => {
  const folder = scratchFolder({ "a.txt": madeUpText(500) });
  const options = { threads: 1, vocabSize: 500, superwords: 100, chunkSize: 4 * MiB };
  const { hint } = await trainCorpus([folder], { ...options, ...withSpare(1) }).catch(
    (error) => error,
  );
  const memory = Number(/memory: (\d+)/.exec(hint)[1]);
  // Learning leaves the process larger than it was.
  const onProgress = ({ type, phase }) => {
    if (type === "finished" && phase === "learn")
      vi.mocked(process.memoryUsage.rss).mockReturnValue(IN_USE_BYTES + 30 * MiB);
  };
  onTestFinished(() => void vi.mocked(process.memoryUsage.rss).mockReturnValue(IN_USE_BYTES));
  const { summary } = await trainCorpus([folder], { ...options, memory, onProgress });
  expect(summary.superwords).toBe(100);
});
