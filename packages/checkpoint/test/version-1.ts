// The checkpoint in fixtures/version-1-runs was written by the first release, and is never written
// again: a test that stops reusing it shows that users' checkpoints would be lost too.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import type { RunSummary } from "@pairmill/stream";
import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { useS3 } from "../../stream/test/storage/s3-environment.ts";
import { type CheckpointFolder, openCheckpoint } from "../src/index.ts";
import { serveBucket } from "./serve-bucket.ts";

const streamFixture = (path: string) =>
  readFileSync(new URL(`../../stream/test/${path}`, import.meta.url));

const OBJECTS: Record<string, string | Buffer> = {
  "hamlet.txt": "\ufeffto be or not to be\nthat is the question\n",
  "posts.jsonl": [2020, 2021, 2022, 2023]
    .map((year) => `{"text":"red rod ${year}\\nred road","score":${year % 3},"at":"${year}-01"}\n`)
    .join(""),
  "rows.csv": "id,text\n1,low lower\n2,lowest\n",
  "rows.parquet": streamFixture("tables/fixtures/snappy.parquet"),
  "sw.txt.xz": streamFixture("formats/fixtures/sw.txt.xz"),
};

export const CORPUS = Object.keys(OBJECTS).map((name) => `s3://corpus/${name}`);

/** Does some training on a copy of the stored checkpoint, which must hold all of its work. */
export async function expectAllReused(
  work: (checkpoint: CheckpointFolder) => Promise<RunSummary>,
): Promise<void> {
  const { endpoint, close } = await serveBucket(OBJECTS);
  onTestFinished(close);
  useS3(endpoint);
  const folder = scratchFolder();
  cpSync(new URL("fixtures/version-1-runs", import.meta.url), folder, { recursive: true });
  const saved = () =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => !name.startsWith("ranks"))
      .sort();
  const before = saved();
  const { bytes, bytesReused, merges, mergesReused } = await work(await openCheckpoint(folder));
  expect(Math.min(bytes, merges)).toBeGreaterThan(0);
  expect([bytesReused, mergesReused]).toEqual([bytes, merges]);
  expect(saved()).toEqual(before);
}
