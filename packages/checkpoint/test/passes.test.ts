// What a checkpoint keeps of passes, over the words and over the corpus.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { train } from "@pairmill/core";
import { trainCorpus } from "@pairmill/stream";
import { expect, test } from "vitest";
import { prose } from "../../stream/test/prose.ts";
import { distinctWords, IN_USE_BYTES, TIGHT } from "../../stream/test/run/corpus.ts";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { openCheckpoint } from "../src/index.ts";

const SCRIPT = fileURLToPath(new URL("killed-run.mjs", import.meta.url));

const filesIn = (folder: string, ending: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(ending),
  );

/** Kills a run in its first pass, the next in its second, and so on, until one has no such pass. */
function killInEachPass(text: string, options: object) {
  const folder = scratchFolder({ "a.txt": text });
  for (let killAt = 1; ; killAt++) {
    const argument = JSON.stringify({ ...options, killAt, inUseBytes: IN_USE_BYTES });
    const ran = spawnSync(process.execPath, [SCRIPT, argument], { cwd: folder, encoding: "utf8" });
    if (ran.signal === "SIGKILL") continue;
    expect(ran.status, ran.stderr).toBe(0);
    const tokenizer = readFileSync(join(folder, "out/tokenizer.json"), "utf8");
    return { folder, kills: killAt - 1, tokenizer, summary: JSON.parse(ran.stdout) };
  }
}

test("kills in passes over the words change nothing, and lose no earlier merges", async () => {
  const [text, options] = [distinctWords(), { vocabSize: 1000 }];
  const { kills, tokenizer, summary } = killInEachPass(text, { ...options, ...TIGHT });
  expect(tokenizer).toBe((await train([text], options)).toFiles()["tokenizer.json"]);
  expect(kills).toBeGreaterThan(2);
  expect(summary.mergesReused).toBeGreaterThan(0);
});

test("kills in passes over the corpus change nothing, and no pass is left behind", async () => {
  const [text, options] = [prose(1, 200_000), { vocabSize: 1000, superwords: 200 }];
  const { folder, kills, tokenizer, summary } = killInEachPass(text, options);
  expect(tokenizer).toBe((await train([text], options)).toFiles()["tokenizer.json"]);
  expect(kills).toBe(2);
  expect(summary).toMatchObject({ superwords: 200, bytesReused: summary.bytes });
  expect(summary.mergesReused).toBeGreaterThanOrEqual(544);
  expect([".counts", ".pass"].flatMap((end) => filesIn(join(folder, "run/passes"), end))).toEqual(
    [],
  );
});

test("a finished pass is not read again, and superwords start from a plain run's merges", async () => {
  const folder = scratchFolder({ "a.txt": prose(2, 50_000) });
  const [inputs, checkpoint] = [[join(folder, "a.txt")], await openCheckpoint(join(folder, "run"))];
  const options = { vocabSize: 500, superwords: 50 };
  await trainCorpus(inputs, { vocabSize: 600, checkpoint });
  const stopIn = async (number: number) => {
    const stop = new AbortController();
    const onProgress = ({ pass }) => pass?.number === number && stop.abort(new Error("stopped"));
    const stopped = trainCorpus(inputs, {
      ...options,
      checkpoint,
      signal: stop.signal,
      onProgress,
    });
    await expect(stopped).rejects.toThrow("stopped");
    return filesIn(join(folder, "run/passes"), ".counts");
  };
  const saved = await stopIn(2);
  expect(saved).toHaveLength(1);
  expect(await stopIn(2)).toEqual(saved);

  const { tokenizer, summary } = await trainCorpus(inputs, { ...options, checkpoint });
  expect(summary).toMatchObject({ mergesReused: 194, passes: 2 });
  expect((await checkpoint.load(options))?.toFiles()).toEqual(tokenizer.toFiles());
  expect(await checkpoint.load({ ...options, vocabSize: 490 })).toBeUndefined();
  const again = await trainCorpus(inputs, { ...options, checkpoint });
  expect(again.summary).toMatchObject({ mergesReused: 244, superwords: 50 });
  expect(again.summary.passes).toBeUndefined();
});

test("reads a merges file of version 2", async () => {
  const folder = scratchFolder();
  cpSync(new URL("fixtures/version-2", import.meta.url), folder, { recursive: true });
  const expected = await train(["to be or not to be"], { vocabSize: 262, superwords: 3 });
  expect((await (await openCheckpoint(folder)).load())?.toFiles()).toEqual(expected.toFiles());
});
