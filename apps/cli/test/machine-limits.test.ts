import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, prose, runJson, scratchFolder, start, tokenizerText } from "./pairmill.ts";

const TRAIN = "train a.txt --vocab-size 400 --no-checkpoint --shard-size 4KiB";
const FILES = { "a.txt": prose(1, 400_000) };
const CORE = new URL("../../../packages/core/dist/index.js", import.meta.url);

describe.skipIf(process.platform !== "linux")("on Linux", () => {
  test.each([
    ["ulimit -v 4194304", 2],
    ["ulimit -v 16777216", 8],
    ["ulimit -v 67108864", 8],
    ["ulimit -n 256", 64],
  ])("a run under %s adapts, and gives the same tokenizer", async (limit, threads) => {
    const folder = scratchFolder(FILES);
    const limited = await start(folder, `${TRAIN} --threads ${threads} -o out`, limit).ended;
    expect(limited.status, limited.stderr).toBe(0);
    await runJson(folder, `${TRAIN} --threads 1 -o free`);
    expect(tokenizerText(folder)).toBe(tokenizerText(folder, "free"));
  });

  test("commands that take dozens of kernels run under ulimit -v", async () => {
    const folder = scratchFolder(FILES);
    await runJson(folder, `${TRAIN} -o out`);
    const copies = Array.from({ length: 12 }, (_, index) => `copy${index}`);
    for (const copy of copies) cpSync(join(folder, "out"), join(folder, copy), { recursive: true });
    for (const line of ["estimate a.txt --vocab-size 400", `eval ${copies.join(" ")} --on a.txt`]) {
      const { status, stderr } = await start(folder, line, "ulimit -v 4194304").ended;
      expect(status, stderr).toBe(0);
    }
  });

  test("a budget that ulimit -v has no room for is lowered, with a warning", async () => {
    const line = `${TRAIN} --memory 8GiB -o out`;
    const { status, stderr } = await start(scratchFolder(FILES), line, "ulimit -v 8388608").ended;
    expect(stderr).toMatch(/ulimit -v`? lowers the budget to 638 MB\n.*16 times --memory/);
    expect(status).toBe(0);
  });

  test("a run that was started again under ulimit -v keeps its exit codes and signals", async () => {
    const [folder, limit] = [scratchFolder(), "ulimit -v 8388608"];
    expect((await start(folder, "train --no-such-flag", limit).ended).status).toBe(2);
    const waiting = start(folder, "train - -o out", limit);
    await waiting.says(/not resumable/);
    waiting.child.kill("SIGTERM");
    expect([143, "SIGTERM"]).toContain((await waiting.ended).status);
  });

  test("a library under ulimit -v trains, or names the flag that Node needs", () => {
    const code = `(await import("${CORE}")).train(["a b"]).then(() => "trained", (e) => e.hint).then(console.log)`;
    const script = 'ulimit -v 8388608; exec "$0" --input-type=module -e "$1"';
    const { stdout } = spawnSync("sh", ["-c", script, process.execPath, code], {
      encoding: "utf8",
    });
    // Later versions of Node do without the reserved addresses by themselves.
    expect(stdout).toMatch(/--disable-wasm-trap-handler|^trained/);
  });

  test("a partition has more parts than it may open files", async () => {
    const folder = scratchFolder(FILES);
    const line = "partition a.txt --documents lines --parts 300 -o parts";
    expect((await start(folder, line, "ulimit -n 128").ended).status).toBe(0);
    expect(readdirSync(join(folder, "parts"))).toHaveLength(301);
  });

  test("the peak memory is the run's own, and not that of the process that started it", () => {
    const ballast = Buffer.alloc(600e6, 1);
    const words = [CLI, ...`${TRAIN} --threads 1 -o out --json`.split(" ")];
    const { stdout } = spawnSync(process.execPath, words, { cwd: scratchFolder(FILES) });
    expect(JSON.parse(stdout).peakMemoryBytes).toBeLessThan(ballast.length);
  });
});
