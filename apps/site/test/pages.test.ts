// Runs what the pages show. CONTRIBUTING.md says how a block is marked.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { REDIS, startRedis } from "../../cli/test/redis.ts";
import { CHROMIUM, openPage } from "../../examples/test/browser/chromium.ts";
import { REPOSITORY } from "../src/repository.ts";
import { type Block, blocksOf } from "./blocks.ts";
import { sampleProject } from "./sample-files.ts";

const PYTHON = process.env.PAIRMILL_TEST_PYTHON;
const NODE = [process.execPath, "--input-type=module", "--eval"];
const INTERPRETERS: Record<string, string[]> = {
  sh: ["bash", "-euo", "pipefail", "-c"],
  js: NODE,
  ts: NODE,
  python: [PYTHON ?? "python", "-c"],
};
const ONLY_SHOWN = ["text", "json"];

const inside = (folder: string) =>
  readdirSync(join(REPOSITORY, folder)).map((name) => `${folder}/${name}`);
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...inside("docs").filter((path) => path.endsWith(".md")),
  ...[...inside("packages"), "apps/cli"].map((folder) => `${folder}/README.md`),
]
  .filter((page) => existsSync(join(REPOSITORY, page)))
  .map((page) => [page, blocksOf(readFileSync(join(REPOSITORY, page), "utf8"))] as const)
  .filter(([, blocks]) => blocks.some(isRun));

function isRun({ language, file, notRun }: Block): boolean {
  return !file && !notRun && !ONLY_SHOWN.includes(language);
}

/** The program that a block needs and this machine lacks. */
function missingFor({ language, code, file }: Block): string | undefined {
  if (file) return file === "index.html" && !CHROMIUM ? "Chromium" : undefined;
  if (language === "python" && !PYTHON) return "Python";
  return code.includes("REDIS_URL") && !REDIS ? "Redis" : undefined;
}

async function run({ language, code }: Block, place: string, cwd: string): Promise<void> {
  expect(Object.keys(INTERPRETERS), `${place} is neither run nor marked`).toContain(language);
  const env = {
    PATH: [join(cwd, ".bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    // These keep a block away from the real Hub and from AWS.
    HF_ENDPOINT: process.env.HF_ENDPOINT,
    AWS_ENDPOINT_URL: process.env.AWS_ENDPOINT_URL,
    AWS_EC2_METADATA_DISABLED: "true",
    PAIRMILL_BENCH_VENV: process.env.PAIRMILL_BENCH_VENV,
    HF_HUB_OFFLINE: "1",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    REDIS_URL: code.includes("REDIS_URL") ? (await startRedis()).url : undefined,
    RANK: "0",
    WORLD_SIZE: "1",
  };
  const [program, ...flags] = INTERPRETERS[language];
  // In a group of its own, so that what it starts in the background ends with the test.
  const child = spawn(program, [...flags, code], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  onTestFinished(() => {
    if (child.pid && !child.stderr.closed) spawnSync("bash", ["-c", `kill -KILL -- -${child.pid}`]);
  });
  const [status] = await once(child, "exit");
  expect(status, `${place}\n${code}\n${stderr}`).toBe(0);
}

// A page's blocks share a folder, so they are one test. Each that cannot run here is a skipped one.
for (const [page, blocks] of PAGES) {
  const tried = blocks.filter((block) => isRun(block) || block.file);
  const possible = tried.filter((block) => !missingFor(block));
  if (possible.some(isRun)) test(page, () => runPage(page, possible));
  for (const block of tried.filter(missingFor)) {
    test.skip(`${page}:${block.line} needs ${missingFor(block)}`, () => {});
  }
}

async function runPage(page: string, blocks: Block[]): Promise<void> {
  const folder = await sampleProject(blocks.map(({ code }) => code).join(""));
  for (const block of blocks) {
    if (block.file) writeFileSync(join(folder, block.file), block.code);
    if (isRun(block)) await run(block, `${page}:${block.line}`, folder);
  }
  if (blocks.some(({ file }) => file === "index.html")) {
    const tab = await openPage(pathToFileURL(join(folder, "index.html")).href);
    await tab.fill("textarea", "Hello, world");
    expect(await tab.textContent("output")).toMatch(/^\d+( \d+)+$/);
  }
}

test("the README and the guides are among the pages", () => {
  expect(PAGES.map(([page]) => page)).toEqual(
    expect.arrayContaining(["README.md", "docs/getting-started.md"]),
  );
});
