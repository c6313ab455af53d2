import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { CORPUS, expectSingleMachineBytes, upTo } from "../../cli/test/cluster-corpus.ts";
import { scratchFolder, start } from "../../cli/test/pairmill.ts";
import { REDIS, startRedis } from "../../cli/test/redis.ts";

test.skipIf(!REDIS)("queue-pool", async () => {
  const program = fileURLToPath(new URL("../dist/queue-pool.js", import.meta.url));
  const { url } = await startRedis();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [program, url]);
  expect(stdout).toMatch(/counted \d+ documents\nsame as on one machine: true\n/);
  expect(stderr).toBe("");
});

test("the pods of the Kubernetes job, run as processes, train the tokenizer", async () => {
  const folder = scratchFolder(CORPUS);
  const job = readFileSync(new URL("../cluster/kubernetes-job.yaml", import.meta.url), "utf8");
  const args = [...job.matchAll(/^ {12}- ([^{\s]+)/gm)].map(([, word]) =>
    word.replace("/data", folder),
  );
  const pods = upTo(Number(/completions: (\d+)/.exec(job)?.[1])).map(
    (index) =>
      start(folder, [...args, "--vocab-size=900"], `export JOB_COMPLETION_INDEX=${index}`).ended,
  );
  expect((await Promise.all(pods)).map(({ status }) => status)).toEqual([0, 0, 0]);
  await expectSingleMachineBytes(folder);
});
