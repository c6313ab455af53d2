import { statSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { trainCorpus } from "@pairmill/stream";
import { JobCounts } from "@pairmill/stream/internal";
import { expect, test } from "vitest";
import { readCountsInfo } from "../../stream/src/engine/counts/counts-file.ts";
import { succeed } from "../../stream/test/recipe/posts.ts";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { openCheckpoint } from "../src/index.ts";
import { CORPUS, expectAllReused } from "./version-1.ts";

const [TEXT, POSTS] = CORPUS;

test.for([
  ["every kind of file", CORPUS, { vocabSize: 270 }],
  [
    "settings of its own",
    [TEXT],
    { documents: "lines", pattern: "gpt2", normalize: "nfc", eosToken: "</s>", alphabet: "chars" },
  ],
  [
    "a base",
    [TEXT],
    { base: await train(["to be to be"], { vocabSize: 257, pattern: "qwen2" }), add: 2 },
  ],
] as const)("a checkpoint of version 1 is reused by a run with %s", ([, inputs, options]) =>
  expectAllReused(
    async (checkpoint) => (await trainCorpus(inputs, { ...options, checkpoint })).summary,
  ),
);

test("a checkpoint of version 1 is reused by a recipe", () =>
  expectAllReused(async (checkpoint) => {
    const nodes = [
      { id: "text", op: "source", paths: TEXT },
      { id: "posts", op: "source", paths: POSTS, where: "score >= 1" },
      { id: "new", op: "filter", inputs: "posts", timeField: "at", since: "2020-01-01" },
      { id: "last", op: "sample", inputs: "new", latest: 2, timeField: "at" },
      { id: "lines", op: "flat-map", inputs: "last", into: "lines" },
      { id: "some", op: "sample", inputs: "lines", fraction: 0.9 },
      { id: "plain", op: "map", inputs: "some", replace: "\\d", with: "n" },
      { id: "short", op: "map", inputs: "plain", maxChars: 9 },
      { id: "both", op: "mix", inputs: ["text", "short"], weights: { short: 2 } },
      { id: "small", op: "train", inputs: "both", vocabSize: 260 },
    ];
    const { results, summary } = await succeed(
      { settings: { pattern: "gpt2" }, nodes },
      { checkpoint },
    );
    expect(summary.phases).not.toHaveProperty("scan");
    return results.small.summary;
  }));

test("a local file is known as in version 1", async () => {
  const location = join(scratchFolder({ "a.txt": "one" }), "a.txt");
  const checkpoint = await openCheckpoint(scratchFolder());
  await trainCorpus([location], { checkpoint });
  const [saved] = await JobCounts.list(checkpoint.location);
  const { mtimeMs, ctimeMs } = statSync(location);
  expect((await readCountsInfo(saved.location)).covers).toMatchObject([
    { location, version: `${mtimeMs}:${ctimeMs}` },
  ]);
});
