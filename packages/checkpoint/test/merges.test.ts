import {
  mkdirSync,
  readdirSync,
  readFileSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { train } from "@pairmill/core";
import { trainSettings } from "@pairmill/core/internal";
import { Folder } from "@pairmill/stream/internal";
import { expect, test } from "vitest";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { openCheckpoint } from "../src/index.ts";
import { MergesStore } from "../src/merges-store.ts";

const TEXTS = ["red rod, red road, réd réd"];
const identity = (key: string, family = "family") => ({ key, family, settings: trainSettings({}) });
const listOf = (count: number) => ({
  chars: null,
  merges: Array.from({ length: 2 * count }, (_, i) => i),
  distinctWords: 7,
  isExhausted: false,
});
const noWarning = (message: string) => expect.fail(message);

async function opened() {
  const checkpoint = await openCheckpoint(scratchFolder());
  const files = async () =>
    (await new MergesStore(new Folder(checkpoint.location)).list()).map(({ location }) => location);
  return { checkpoint, files };
}

test("keeps only the longest list of a job, whichever order they are saved in", async () => {
  const { checkpoint, files } = await opened();
  for (const count of [2, 9, 5]) await checkpoint.saveMerges(identity("a"), listOf(count));
  expect(await checkpoint.loadMerges(identity("a"), noWarning)).toMatchObject(listOf(9));
  expect(await files()).toHaveLength(1);
});

test("changed inputs outdate their old merges, and leave other jobs' alone", async () => {
  const { checkpoint } = await opened();
  await checkpoint.saveMerges(identity("old"), listOf(9));
  await checkpoint.saveMerges(identity("other", "elsewhere"), listOf(4));
  expect(await checkpoint.loadMerges(identity("new"), noWarning)).toBeUndefined();
  await checkpoint.saveMerges(identity("new"), listOf(2));
  expect(await checkpoint.loadMerges(identity("old"), noWarning)).toBeUndefined();
  expect(await checkpoint.loadMerges(identity("other", "elsewhere"), noWarning)).toMatchObject(
    listOf(4),
  );
});

test("savers at the same moment never remove each other's last list", async () => {
  const { checkpoint } = await opened();
  await Promise.all(
    [3, 8, 8, 1, 8].map((count) => checkpoint.saveMerges(identity("a"), listOf(count))),
  );
  expect(await checkpoint.loadMerges(identity("a"), noWarning)).toMatchObject(listOf(8));
});

test("a change to any byte, or a cut anywhere, is noticed", async () => {
  const { checkpoint, files } = await opened();
  await checkpoint.saveMerges(identity("a"), listOf(3));
  const [file] = await files();
  const whole = readFileSync(file);
  for (let at = 0; at < whole.length; at += at < 90 ? 1 : 23) {
    for (const damaged of [whole.with(at, whole[at] ^ 1), whole.subarray(0, at)]) {
      writeFileSync(file, damaged);
      const warnings: string[] = [];
      expect(
        await checkpoint.loadMerges(identity("a"), (message) => warnings.push(message)),
      ).toBeUndefined();
      expect(warnings).toHaveLength(1);
    }
  }
});

test("a later version's file is passed over and kept", async () => {
  const { checkpoint, files } = await opened();
  await checkpoint.saveMerges(identity("a"), listOf(3));
  const [file] = await files();
  writeFileSync(file, readFileSync(file, "utf8").replace("merges 1 ", "merges 3 blake3:"));
  await expect(checkpoint.load()).rejects.toMatchObject({
    code: "UNSUPPORTED",
    hint: "upgrade Pairmill",
  });
  const warnings: string[] = [];
  await checkpoint.loadMerges(identity("a"), (message) => warnings.push(message));
  await checkpoint.saveMerges(identity("a"), listOf(1));
  expect(warnings.join()).toMatch(/is a merges file of version 3/);
  expect(await files()).toContain(file);
});

test.for([
  [1, { pattern: "gpt2", eosToken: "</s>" }],
  [2, { sentencepiece: true }],
  [2, { superwords: 3 }],
  [2, { reserved: 3 }],
] as const)("writes version %i for %j", async ([version, options]) => {
  const { checkpoint, files } = await opened();
  await checkpoint.saveMerges({ ...identity("a"), settings: trainSettings(options) }, listOf(3));
  expect(readFileSync((await files())[0], "utf8").split(" ")[1]).toBe(String(version));
});

test("reads version 1", async () => {
  const fixture = fileURLToPath(new URL("fixtures/version-1", import.meta.url));
  const loaded = await (await openCheckpoint(fixture, { readOnly: true })).load();
  expect(loaded?.toFiles()).toEqual(
    (await train(TEXTS, { vocabSize: 260, eosToken: "</s>" })).toFiles(),
  );
});

test.for([{ vocabSize: 260, eosToken: "</s>" }, { alphabet: "chars" as const }])(
  "saves and loads a tokenizer trained with %j",
  async (options) => {
    const { checkpoint } = await opened();
    const tokenizer = await train(TEXTS, options);
    await checkpoint.save(tokenizer, options);
    expect((await checkpoint.load(options))?.toFiles()).toEqual(tokenizer.toFiles());
    const vocabSize = tokenizer.vocabSize - 1;
    const smaller = await train(TEXTS, { ...options, vocabSize });
    expect((await checkpoint.load({ ...options, vocabSize }))?.toFiles()).toEqual(
      smaller.toFiles(),
    );
    expect(await checkpoint.load({ ...options, pattern: "gpt2" })).toBeUndefined();
    await expect(checkpoint.save(tokenizer, { ...options, pattern: "gpt2" })).rejects.toMatchObject(
      { code: "MISMATCH" },
    );
  },
);

test("a damaged tokenizer is an error, not an absence", async () => {
  const { checkpoint, files } = await opened();
  await checkpoint.save(await train(TEXTS));
  truncateSync((await files())[0], 200);
  await expect(checkpoint.load()).rejects.toMatchObject({ code: "CORRUPT_FILE" });
});

test("its age and size are those of its own files", async () => {
  const { checkpoint, files } = await opened();
  expect([await checkpoint.ageSeconds(), await checkpoint.sizeBytes()]).toEqual([undefined, 0]);
  await checkpoint.saveMerges(identity("a"), listOf(3));
  const [file] = await files();
  writeFileSync(join(dirname(file), "notes.merges"), "mine");
  const anHourAgo = new Date(Date.now() - 3600_000);
  utimesSync(file, anHourAgo, anHourAgo);
  expect(await checkpoint.ageSeconds()).toBeCloseTo(3600, -2);
  expect(await checkpoint.sizeBytes()).toBe(readFileSync(file).length);
});

test("only the default folder ignores itself in git, and reading makes no folder", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "mine"));
  for (const name of [".pairmill", "mine"]) await openCheckpoint(join(folder, name));
  await openCheckpoint(join(folder, "absent/.pairmill"), { readOnly: true });
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    ".pairmill",
    ".pairmill/.gitignore",
    "mine",
  ]);
  expect(readFileSync(join(folder, ".pairmill/.gitignore"), "utf8")).toBe("*\n");
});
