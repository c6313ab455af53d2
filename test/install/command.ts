// What every install of the command must be able to do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect } from "vitest";
import { ROOT, readManifest } from "../../scripts/published.ts";
import { bucketForProfile } from "./bucket.ts";
import { run, TOKENIZER } from "./project.ts";

export const LOCAL_COMMAND = "node_modules/.bin/pairmill";
/** A file for each other reader that is a dependency, and its documents. */
const FIXTURES = {
  "formats/fixtures/two-streams.jsonl.xz": 3,
  "formats/fixtures/two-streams.jsonl.bz2": 3,
  "formats/fixtures/mixed.zip": 5,
  "tables/fixtures/snappy.parquet": 17,
  "tables/fixtures/stream.arrow": 17,
};

const fixture = (path: string) => join(ROOT, "packages/stream/test", path);
export const ZSTD = fixture("formats/fixtures/pzstd.jsonl.zst");

export async function documentsIn(
  project: string,
  command: string,
  input: string,
): Promise<number> {
  const words = [join(project, command), "count", input, "--json", "-o", "a.counts"];
  return JSON.parse(await run(project, words)).documents;
}

export async function expectWorking(project: string, command: string) {
  const pairmill = (line: string) => run(project, [join(project, command), ...line.split(" ")]);
  const read = (path: string) => readFileSync(join(project, path), "utf8");
  // The command prints its own package's version, and npm lists a git install under the root's.
  expect(await pairmill("--version")).toBe(`${readManifest(ROOT).version}\n`);

  await pairmill("train corpus --vocab-size 1000 --threads 2 --trace trace.json -o out");
  expect(JSON.parse(read("out/tokenizer.json"))).toEqual(TOKENIZER);
  expect(read("trace.json")).toContain('"counting 1"');
  // The warning comes from the estimate's own worker.
  const tooLarge = "train rare.txt --threads 1 --memory 200MB --vocab-size 1000000 -o rare";
  await expect(pairmill(tooLarge)).rejects.toThrow("will probably not fit");

  // Each of these loads a library of its own.
  await pairmill("train corpus --sentencepiece --vocab-size 1000 -o pieces");
  await pairmill("export pieces/tokenizer.model --to gguf -o pieces.gguf");
  expect(read("pieces.gguf")).toMatch(/^GGUF/);
  await pairmill("train corpus --vocab-size 1000 --superwords 100 --digits 1 -o super");
  expect(await pairmill("eval out pieces super --on corpus")).toContain("the best of its row");

  const fromS3 = [join(project, command), "count", "s3://b/a.txt", "--json", "-o", "a.counts"];
  expect(JSON.parse(await run(project, fromS3, await bucketForProfile())).documents).toBe(1);

  const database = new Database(join(project, "a.sqlite"));
  database.exec("CREATE TABLE docs(text); INSERT INTO docs VALUES ('one'), ('two')");
  database.close();
  expect(await documentsIn(project, command, "a.sqlite")).toBe(2);
  for (const [path, documents] of Object.entries(FIXTURES)) {
    expect.soft(await documentsIn(project, command, fixture(path)), path).toBe(documents);
  }
}

/** Has zstd-napi's install script find the checkout's binary, where it would download one. */
export async function withPrebuiltZstd(project: string) {
  const built = join(ROOT, "node_modules/zstd-napi");
  const { version } = readManifest(built);
  const archive = `zstd-napi-v${version}-napi-v8-${process.platform}-${process.arch}.tar.gz`;
  await run(project, ["tar", "-czf", archive, "-C", built, "build/Release/binding.node"]);
  return { npm_config_zstd_napi_local_prebuilds: project };
}
