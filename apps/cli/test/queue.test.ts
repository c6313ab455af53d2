import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Queue } from "bullmq";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  CORPUS,
  countsFiles,
  expectSingleMachineBytes,
  PATIENTLY,
  singleMachine,
  TRAIN,
  upTo,
} from "./cluster-corpus.ts";
import { everyFileIn, run, runJson, scratchFolder, start, tokenizerText } from "./pairmill.ts";
import { freePort, REDIS, startRedis } from "./redis.ts";

if (!REDIS) process.stderr.write("Skipping the tests on Redis: run .ci/with-cluster npm test\n");

/** Slow enough to be caught in the middle of an order, and to have saved part of it. */
const SLOW = "--chunk-size 1 --checkpoint-every 0.1";

async function pool(files: Record<string, string | Uint8Array> = CORPUS) {
  const [folder, redis] = [scratchFolder(files), await startRedis()];
  const train = (flags = "") => start(folder, `${TRAIN} --queue ${redis.url} ${flags}`);
  const worker = (flags = "") =>
    start(folder, `worker --queue ${redis.url} --threads 1 --lease 2 ${flags}`);
  /** Starts a run, and waits until a slow worker has done part of it. */
  async function midway(workerFlags = "") {
    const [coordinator, slow] = [train(), worker(`${SLOW} ${workerFlags}`)];
    await expect.poll(() => countsFiles(folder).length, PATIENTLY).toBeGreaterThan(0);
    return { coordinator, slow };
  }
  async function expectSuccess(coordinator: ReturnType<typeof start>) {
    const { status, stderr } = await coordinator.ended;
    expect(status, stderr).toBe(0);
    await expectSingleMachineBytes(folder);
    return stderr;
  }
  return { folder, redis, train, worker, midway, expectSuccess };
}

test("a queue that is not there is an error, without its password", async () => {
  const [folder, port] = [scratchFolder(CORPUS), await freePort()];
  const absent = await run(folder, `${TRAIN} --queue redis://:hunter2@127.0.0.1:${port}`);
  expect(absent.stderr).toContain(`error: cannot use the queue at redis://127.0.0.1:${port}: `);
  const misspelt = await run(folder, "worker --queue http://:hunter2@127.0.0.1");
  expect([absent.status, misspelt.status]).toEqual([1, 2]);
  expect(absent.stderr + misspelt.stderr).not.toContain("hunter2");
});

describe.skipIf(!REDIS)("a pool of workers", () => {
  test.for([1, 2, 3, 7])("%i of them give the single machine's bytes", async (size) => {
    const { folder, redis, train, worker, expectSuccess } = await pool();
    await Promise.all(upTo(size).map(() => worker("--lease 60").says(/Waiting for work/)));
    expect(await expectSuccess(train("--trace trace.json"))).not.toMatch(
      /no other machine|from the checkpoint/,
    );
    expect(readFileSync(join(folder, "trace.json"), "utf8")).toMatch(/"name":"worker [^"]+"/);
    expect(await redis.client.keys("bull:pairmill:count-*")).toEqual([]);
  });

  test("they count the passes for superwords", async () => {
    const { folder, train, worker } = await pool();
    await Promise.all(upTo(2).map(() => worker("--lease 60").says(/Waiting for work/)));
    const { status, stderr } = await train("--superwords 200").ended;
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("no other machine");
    expect(tokenizerText(folder)).toBe(await singleMachine({ superwords: 200 }));
  });

  test("with no worker the run says so, and gives up in time", async () => {
    const { status, stderr } = await (await pool()).train("--wait-timeout 1").ended;
    expect(stderr).toMatch(/warning: no worker is connected.*\nhint: run `pairmill worker/);
    expect(stderr).toMatch(/error: no work was done for 1s: no worker is connected/);
    expect(status).toBe(1);
  });

  test("a killed worker's order goes to another, though that is killed too", async () => {
    const { folder, worker, midway, expectSuccess } = await pool();
    const { coordinator, slow } = await midway();
    slow.child.kill("SIGKILL");
    await slow.ended;
    const [next, saved] = [worker(SLOW), countsFiles(folder).length];
    await expect.poll(() => countsFiles(folder).length, PATIENTLY).toBeGreaterThan(saved);
    next.child.kill("SIGKILL");
    worker();
    await expectSuccess(coordinator);
  });

  test("a worker that leaves hands its order back at once", async () => {
    const { redis, worker, midway, expectSuccess } = await pool();
    const { coordinator, slow } = await midway("--lease 600");
    slow.child.kill("SIGTERM");
    expect((await slow.ended).status).toBe(143);
    expect(await redis.active()).toBe(0);
    worker();
    await expectSuccess(coordinator);
  });

  test("a frozen worker is replaced, and what it writes on waking is not counted twice", async () => {
    const { folder, redis, worker, midway, expectSuccess } = await pool();
    const { coordinator, slow } = await midway();
    slow.child.kill("SIGSTOP");
    worker();
    await expectSuccess(coordinator);
    const saved = countsFiles(folder).length;
    slow.child.kill("SIGCONT");
    await expect.poll(() => countsFiles(folder).length, PATIENTLY).toBeGreaterThan(saved);
    await runJson(folder, `${TRAIN} --queue ${redis.url} --min-frequency 3`);
    expect(tokenizerText(folder)).toBe(await singleMachine({ minFrequency: 3 }));
  });

  test("a killed coordinator is run again", async () => {
    const { train, worker, midway, expectSuccess } = await pool();
    const { coordinator, slow } = await midway();
    coordinator.child.kill("SIGKILL");
    const again = train();
    slow.child.kill("SIGTERM");
    worker();
    expect(await expectSuccess(again)).toContain("from the checkpoint");
  });

  test("Redis may restart empty", async () => {
    const { redis, worker, midway, expectSuccess } = await pool();
    const { coordinator, slow } = await midway();
    await redis.restartEmpty();
    await slow.says(/Counted[\s\S]*Counted/);
    slow.child.kill("SIGTERM");
    worker();
    expect(await expectSuccess(coordinator)).not.toContain("no other machine");
  });

  test("many counts files are merged by the workers", async () => {
    const { folder, train, worker, expectSuccess } = await pool();
    const eager = worker("--chunk-size 2KiB --checkpoint-every 0.000001 --lease 60");
    await expectSuccess(train());
    await eager.says(/Merged \d+ counts files/);
    expect(countsFiles(folder).length).toBeLessThanOrEqual(48);
  });

  test("a shard that keeps failing ends the run with its cause", async () => {
    const { train, worker } = await pool({
      ...CORPUS,
      "corpus/b.jsonl": `${CORPUS["corpus/b.jsonl"]}{oops}\n`,
    });
    worker();
    const { status, stderr } = await train().ended;
    expect(stderr).toMatch(
      /error: counting corpus\/b\.jsonl.* failed 3 times, last on worker .*line [\d,]+: not valid JSON.*\nhint: .*--on-error/,
    );
    expect(status).toBe(1);
  });

  test("a password and TLS work, and the password is written nowhere", async () => {
    const [folder, keys] = [scratchFolder(CORPUS), scratchFolder()];
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
    execFileSync(join(REDIS, "../openssl"), request.split(" "), { cwd: keys, stdio: "ignore" });
    const { port } = await startRedis(
      (port) =>
        `--port 0 --tls-port ${port} --tls-cert-file ${keys}/cert.pem --tls-key-file ${keys}/key.pem --tls-auth-clients no --requirepass hunter2@x`,
    );
    const trust = `export NODE_EXTRA_CA_CERTS=${keys}/cert.pem`;
    const train = (password: string, setup?: string) =>
      start(
        folder,
        `${TRAIN} --trace trace.json --queue rediss://:${password}@127.0.0.1:${port}`,
        setup,
      ).ended;
    const worker = start(
      folder,
      `worker --queue rediss://127.0.0.1:${port}`,
      `${trust} PAIRMILL_QUEUE_PASSWORD=hunter2@x`,
    );
    const [untrusted, wrong] = await Promise.all([train("hunter2%40x"), train("hunter22", trust)]);
    expect(untrusted.stderr).toContain("NODE_EXTRA_CA_CERTS");
    expect(wrong.stderr).toContain("WRONGPASS");
    const right = await train("hunter2%40x", trust);
    await expectSingleMachineBytes(folder);

    worker.child.kill("SIGTERM");
    const written = everyFileIn(folder);
    expect(JSON.stringify([untrusted, wrong, right, await worker.ended, written])).not.toContain(
      "hunter2",
    );
  });

  test("a worker keeps to its roots and modules, and refuses a malformed order", async () => {
    const { folder, redis, worker } = await pool({ "a.txt": "one two two\n", "allowed.js": "" });
    const outside = scratchFolder({ "a.txt": "one two two\n" });
    symlinkSync(outside, join(folder, "link"));
    writeFileSync(join(folder, "other.js"), "");
    worker("--module allowed.js --lease 60");
    const queue = new Queue("pairmill", { connection: redis.client });
    onTestFinished(() => queue.close());
    const stored = readFileSync(new URL("fixtures/order-v1.json", import.meta.url), "utf8");
    const good = JSON.parse(stored.replaceAll("/shared", folder));
    async function answerTo(changes: object) {
      const { id } = await queue.add("count", { ...good, ...changes });
      await expect.poll(() => queue.getJobState(id), PATIENTLY).toMatch(/completed|failed/);
      return (await queue.getJob(id)).failedReason ?? "done";
    }
    const reading = (location: string) => ({ files: [{ ...good.files[0], location }] });
    const running = (url: string) => ({
      job: {
        ...good.job,
        steps: [{ op: "module", url, export: "default", params: "{}", hash: "0" }],
      },
    });

    expect(await answerTo({})).toBe("done");
    for (const changes of [
      reading(`${outside}/a.txt`),
      reading(`${folder}/link/a.txt`),
      reading(`${folder}/link/../a.txt`),
      reading("-"),
      { checkpoint: outside },
      { checkpoint: `${folder}/link/new` },
    ]) {
      expect(await answerTo(changes)).toContain("outside the worker's roots");
    }
    for (const url of [pathToFileURL(join(folder, "other.js")).href, "data:text/javascript,"]) {
      expect(await answerTo(running(url))).toContain("not started with the module");
    }
    expect(await answerTo(running(pathToFileURL(join(folder, "allowed.js")).href))).toContain(
      "not as it was",
    );
    for (const changes of [
      { version: 2 },
      { files: "a.txt" },
      { shards: [...good.shards, ...good.shards] },
      { kind: "merge", names: ["../../../a.txt"] },
      { job: { ...good.job, words: { ...good.job.words, lowercase: true } } },
    ]) {
      expect(await answerTo(changes)).toContain("cannot take this order");
    }
    expect(await answerTo({ files: [{ ...good.files[0], fingerprint: "0" }] })).toContain(
      "not the file that the coordinator saw",
    );
    expect(readdirSync(outside)).toEqual(["a.txt"]);
  });
});

describe.skipIf(!REDIS)("a server that cannot be used", () => {
  test("is refused at once in cluster mode", async () => {
    const bus = await freePort();
    const flags = (port) => `--port ${port} --cluster-enabled yes --cluster-port ${bus}`;
    const { url } = await startRedis(flags);
    const { status, stderr } = await run(scratchFolder(CORPUS), `${TRAIN} --queue ${url}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("is in cluster mode")]);
  });

  test("ends the run when it is frozen, while its requests are still unanswered", async () => {
    const { redis, train } = await pool();
    const coordinator = train("--wait-timeout 4");
    await coordinator.says(/no worker is connected/);
    redis.freeze();
    const { status, stderr } = await coordinator.ended;
    expect([status, stderr]).toEqual([1, expect.stringContaining("no work was done for 4s")]);
    expect(stderr).not.toContain("Command timed out");
  });
});
