import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { afterAll, expect, test } from "vitest";
import { ROOT, readManifest } from "../../scripts/published.ts";
import { bucketForProfile } from "./bucket.ts";
import { emptyProject, rareWords, run, TOKENIZER, tarballsFor } from "./project.ts";

/** It names the last commit, not the working tree. */
const GIT_URL = `git+${pathToFileURL(ROOT)}`;
/** Shared, so that only the first install from git compiles the kernels. */
const TURBO_CACHE_DIR = mkdtempSync(join(tmpdir(), "pairmill-"));
afterAll(() => rmSync(TURBO_CACHE_DIR, { recursive: true }));

const LOCAL_COMMAND = "node_modules/.bin/pairmill";
const ZSTD = "formats/fixtures/pzstd.jsonl.zst";
/** A file for each other reader that is a dependency, and its documents. */
const FIXTURES = {
  "formats/fixtures/two-streams.jsonl.xz": 3,
  "formats/fixtures/two-streams.jsonl.bz2": 3,
  "formats/fixtures/mixed.zip": 5,
  "tables/fixtures/snappy.parquet": 17,
  "tables/fixtures/stream.arrow": 17,
};

const fixture = (path: string) => join(ROOT, "packages/stream/test", path);

async function documentsIn(project: string, command: string, input: string): Promise<number> {
  const words = [join(project, command), "count", input, "--json", "-o", "a.counts"];
  return JSON.parse(await run(project, words)).documents;
}

async function expectWorking(project: string, command: string) {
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
async function withPrebuiltZstd(project: string) {
  const built = join(ROOT, "node_modules/zstd-napi");
  const { version } = readManifest(built);
  const archive = `zstd-napi-v${version}-napi-v8-${process.platform}-${process.arch}.tar.gz`;
  await run(project, ["tar", "-czf", archive, "-C", built, "build/Release/binding.node"]);
  return { npm_config_zstd_napi_local_prebuilds: project };
}

test("the command works from its tarballs", async () => {
  const project = emptyProject({ "rare.txt": rareWords() });
  const env = { ...(await withPrebuiltZstd(project)), npm_config_engine_strict: "true" };
  await run(project, ["npm", "install", ...tarballsFor("cli")], env);
  await expectWorking(project, LOCAL_COMMAND);
  expect(await documentsIn(project, LOCAL_COMMAND, fixture(ZSTD))).toBe(3);
});

test("installed from git, it lacks only zstd when that fails to compile", async () => {
  const project = emptyProject({ "rare.txt": rareWords() });
  const env = { npm_config_build_from_source: "zstd-napi", TURBO_CACHE_DIR };
  await run(project, ["npm", "install", GIT_URL], env);
  await expectWorking(project, LOCAL_COMMAND);

  const readZstd = () => documentsIn(project, LOCAL_COMMAND, fixture(ZSTD));
  await expect(readZstd()).rejects.toThrow("run `npm install zstd-napi`");
  await run(project, ["npm", "install", "zstd-napi"], await withPrebuiltZstd(project));
  expect(await readZstd()).toBe(3);
});

test("it installs from git globally", async () => {
  const project = emptyProject();
  const env = { ...(await withPrebuiltZstd(project)), npm_config_prefix: project, TURBO_CACHE_DIR };
  // Given the URL itself, npm builds in the global folder while it still unpacks there, and may fail.
  await run(project, ["npm", "pack", GIT_URL], env);
  const tarball = `./pairmill-${readManifest(ROOT).version}.tgz`;
  await run(project, ["npm", "install", "--global", tarball], env);
  expect(await documentsIn(project, "bin/pairmill", fixture(ZSTD))).toBe(3);
});
