import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { ROOT, readManifest } from "../../scripts/published.ts";
import { documentsIn, expectWorking, LOCAL_COMMAND, withPrebuiltZstd, ZSTD } from "./command.ts";
import { emptyProject, rareWords, run } from "./project.ts";

/** It names the last commit, not the working tree. */
const GIT_URL = `git+${pathToFileURL(ROOT)}`;
/** Shared, so that only the first install from git compiles the kernels. */
const TURBO_CACHE_DIR = mkdtempSync(join(tmpdir(), "pairmill-"));
afterAll(() => rmSync(TURBO_CACHE_DIR, { recursive: true }));

test("installed from git, it lacks only zstd when that fails to compile", async () => {
  const project = emptyProject({ "rare.txt": rareWords() });
  const env = { npm_config_build_from_source: "zstd-napi", TURBO_CACHE_DIR };
  await run(project, ["npm", "install", GIT_URL], env);
  await expectWorking(project, LOCAL_COMMAND);

  const readZstd = () => documentsIn(project, LOCAL_COMMAND, ZSTD);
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
  expect(await documentsIn(project, "bin/pairmill", ZSTD)).toBe(3);
});
