import {
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { train } from "@pairmill/core";
import { trainCorpus } from "@pairmill/stream";
import { expect, test } from "vitest";
import { prose } from "../../stream/test/prose.ts";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { openCheckpoint } from "../src/index.ts";

const TEXTS = Object.fromEntries([1, 2, 3].map((seed) => [`${seed}.txt`, prose(seed, 8000)]));
const bytesOf = (...names: string[]) =>
  Buffer.byteLength(names.map((name) => TEXTS[name]).join(""));

/** A corpus that has been trained on once. Every run is compared with training in memory. */
async function trained() {
  const corpus = scratchFolder(TEXTS);
  const checkpoint = await openCheckpoint(scratchFolder());
  async function run(given = {}) {
    const options = { vocabSize: 400, ...given };
    const warnings: string[] = [];
    const { tokenizer, summary } = await trainCorpus([corpus], {
      ...options,
      checkpoint,
      onProgress: (event) => event.type === "warning" && warnings.push(event.message),
    });
    const texts = readdirSync(corpus).map((name) => readFileSync(join(corpus, name), "utf8"));
    expect(tokenizer.toFiles()).toEqual((await train(texts, options)).toFiles());
    return { ...summary, warnings };
  }
  const saved = (ending: string) =>
    readdirSync(checkpoint.location, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(ending))
      .map((name) => join(checkpoint.location, name));
  return { corpus, checkpoint, run, saved, first: await run() };
}

test("another vocabulary size reads no text, and learns only what is new", async () => {
  const { run, saved, first } = await trained();
  expect(first).toMatchObject({ bytesReused: 0, mergesReused: 0 });
  expect(await run({ vocabSize: 500 })).toMatchObject({
    bytesReused: first.bytes,
    mergesReused: 144,
  });
  expect(await run({ vocabSize: 300 })).toMatchObject({
    bytesReused: first.bytes,
    mergesReused: 44,
  });
  expect(saved(".merges")).toHaveLength(1);
});

test("a corpus of more files than a plan holds unpacked is reused, but for what changed", async () => {
  const { corpus, run } = await trained();
  for (let i = 0; i < 700; i++) writeFileSync(join(corpus, `small-${i}.txt`), prose(i, 200));
  const { bytes } = await run();
  expect(await run()).toMatchObject({ bytesReused: bytes });
  writeFileSync(join(corpus, "small-350.txt"), "another text");
  const { bytesReused } = await run();
  expect(bytesReused).toBeGreaterThan(bytes / 2);
  expect(bytesReused).toBeLessThan(bytes);
});

test("other learning settings reuse the counts alone", async () => {
  const { run, first } = await trained();
  expect(await run({ maxTokenBytes: 2 })).toMatchObject({
    bytesReused: first.bytes,
    mergesReused: 0,
  });
});

test("other word settings reuse nothing, and cost the first job nothing", async () => {
  const { run, first } = await trained();
  for (const options of [
    { pattern: "gpt2" },
    { normalize: "nfkc" },
    { specials: ["ab"] },
    { maxWordBytes: 4 },
  ]) {
    expect(await run(options)).toMatchObject({ bytesReused: 0, mergesReused: 0 });
  }
  expect(await run()).toMatchObject({ bytesReused: first.bytes, mergesReused: first.merges });
});

test("a new file is counted alone", async () => {
  const { corpus, run, first } = await trained();
  writeFileSync(join(corpus, "0.txt"), prose(4, 8000));
  expect(await run()).toMatchObject({ bytesReused: first.bytes, mergesReused: 0 });
});

test("a file that changed but kept its size and mtime is counted again, alone", async () => {
  const { corpus, run, saved } = await trained();
  const file = join(corpus, "2.txt");
  utimesSync(file, 1e9, 1e9);
  await run();
  writeFileSync(file, TEXTS["2.txt"].replaceAll("a", "z"));
  utimesSync(file, 1e9, 1e9);
  expect(await run()).toMatchObject({ bytesReused: bytesOf("1.txt", "3.txt"), mergesReused: 0 });
  expect([saved(".counts").length, saved(".merges").length]).toEqual([3, 1]);
});

test("a removed file's counts go, and the others' stay", async () => {
  const { corpus, run, saved } = await trained();
  rmSync(join(corpus, "2.txt"));
  const bytes = bytesOf("1.txt", "3.txt");
  expect(await run()).toMatchObject({ bytes, bytesReused: bytes, mergesReused: 0 });
  expect(saved(".counts")).toHaveLength(2);
});

test("the folder stays small while files come and go", async () => {
  const { corpus, run, saved } = await trained();
  for (const name of ["4.txt", "5.txt"]) {
    writeFileSync(join(corpus, name), prose(4, 8000));
    await run();
  }
  rmSync(join(corpus, "1.txt"));
  await run();
  expect([saved(".counts").length, saved(".merges").length]).toEqual([4, 1]);
});

const DAMAGE = {
  truncated: (file: string) => truncateSync(file, statSync(file).size >> 1),
  emptied: (file: string) => truncateSync(file, 0),
  altered(file: string) {
    const bytes = readFileSync(file);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(file, bytes);
  },
};

test.for(Object.entries(DAMAGE))(
  "%s files are redone, with one warning each",
  async ([, damage]) => {
    const { checkpoint, run, saved, first } = await trained();
    for (const ending of [".counts", ".merges"]) damage(saved(ending)[0]);
    expect((await checkpoint.describe()).problems).toHaveLength(2);
    const again = await run();
    expect(again.warnings).toEqual([
      expect.stringMatching(/\.counts /),
      expect.stringMatching(/\.merges /),
    ]);
    expect(again.mergesReused).toBe(0);
    expect(Math.round((3 * again.bytesReused) / first.bytes)).toBe(2);
    expect(await run()).toMatchObject({ bytesReused: first.bytes, warnings: [] });
  },
);

test("deletes only files that it wrote", async () => {
  const { corpus, checkpoint, run, saved } = await trained();
  const folders = [
    checkpoint.location,
    ...[".counts", ".merges"].map((ending) => dirname(saved(ending)[0])),
  ];
  const mine = folders.flatMap((folder) =>
    ["a.counts", "a.merges", ".a.tmp"].map((name) => join(folder, name)),
  );
  for (const file of mine) writeFileSync(file, "mine");
  for (const name of Object.keys(TEXTS)) writeFileSync(join(corpus, name), prose(9, 8000));
  await openCheckpoint(checkpoint.location);
  expect(await run()).toMatchObject({ bytesReused: 0, warnings: [] });
  for (const file of mine) expect(readFileSync(file, "utf8")).toBe("mine");
});

test("says whether it fits some settings, and if not, why", async () => {
  const { checkpoint } = await trained();
  expect(await checkpoint.fit({ vocabSize: 9000 })).toEqual({
    fits: true,
    counts: true,
    merges: true,
    reasons: [],
  });
  expect(await checkpoint.fit({ minFrequency: 5 })).toEqual({
    ...{ fits: true, counts: true, merges: false },
    reasons: ["learned with `minFrequency` 2, not 5"],
  });
  expect(await checkpoint.fit({ pattern: "gpt2" })).toMatchObject({
    fits: false,
    reasons: [
      'counted with `pattern` "o200k", not "gpt2"',
      'learned with `pattern` "o200k", not "gpt2"',
    ],
  });
  expect(await checkpoint.fit({ documents: "lines" })).toMatchObject({
    fits: false,
    reasons: [expect.stringContaining("`documents`")],
  });
});
