import { randomUUID } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  CORPUS,
  countsFiles,
  expectSingleMachineBytes,
  PATIENTLY,
  singleMachine,
  TRAIN,
  upTo,
} from "./cluster-corpus.ts";
import { run, runJson, scratchFolder, start, tokenizerText } from "./pairmill.ts";

const asRank = (rank: number, size: number) => `--rank ${rank} --world-size ${size}`;
const launch = (folder: string, size: number, line = TRAIN) =>
  Promise.all(upTo(size).map((rank) => runJson(folder, `${line} ${asRank(rank, size)}`)));

describe("ranks with a shared checkpoint", () => {
  test.for([1, 2, 3, 7])("%i of them give the single machine's bytes", async (size) => {
    const folder = scratchFolder(CORPUS);
    const [leader, ...others] = await launch(folder, size, `${TRAIN} --trace trace.json`);
    await expectSingleMachineBytes(folder);
    expect(leader.bytesReused).toBe(0);
    for (const other of others) expect(other.bytes).toBeLessThan((1.6 * leader.bytes) / size);
    expect(JSON.stringify(leader.events)).not.toContain("no other machine's counts");

    const { traceEvents } = JSON.parse(readFileSync(join(folder, "trace.json"), "utf8"));
    const nodes = traceEvents.filter(({ name }) => name === "process_name");
    expect(nodes.map(({ args }) => args.name.split(" on ")[0])).toEqual(
      upTo(size).map((rank) => `rank ${rank}`),
    );
    const learn = traceEvents.find(({ name }) => name === "learn");
    for (const { pid } of nodes) {
      const count = traceEvents.find((event) => event.pid === pid && event.name === "count");
      expect(count.ts + count.dur).toBeLessThanOrEqual(learn.ts);
    }
  });

  test("they share the passes for superwords, and a second launch has nothing to do", async () => {
    const folder = scratchFolder(CORPUS);
    const line = `${TRAIN} --superwords 200 --trace trace.json`;
    const [leader] = await launch(folder, 3, line);
    expect(tokenizerText(folder)).toBe(await singleMachine({ superwords: 200 }));
    expect(JSON.stringify(leader.events)).not.toContain("no other machine's counts");
    const { traceEvents } = JSON.parse(readFileSync(join(folder, "trace.json"), "utf8"));
    const start = traceEvents.find(({ name }) => name === "superwords").ts;
    const passes = traceEvents.filter(({ name, ts }) => name === "count" && ts > start);
    expect(new Set(passes.map(({ pid }) => pid)).size).toBe(3);
    const [again] = await launch(folder, 3, line);
    expect(again.mergesReused).toBe(leader.merges);
  });

  test("with superwords the others hear of the leader's failure, and of its silence", async () => {
    const folder = scratchFolder(CORPUS);
    const line = `${TRAIN} --alphabet chars --superwords 890`;
    const [leader, other] = await Promise.all(
      upTo(2).map((rank) => run(folder, `${line} ${asRank(rank, 2)}`)),
    );
    expect(leader.stderr).toContain("not for 890 --superwords");
    expect(other.stderr).toMatch(/error: rank 0 failed: .* not for 890/);
    const alone = await run(folder, `${TRAIN} --superwords 9 ${asRank(1, 2)} --wait-timeout 0.3`);
    expect(alone.stderr).toContain("error: no heartbeat from rank 0 for 0.3s");
  });

  test("there may be more ranks than shards, and a sample is the same sample", async () => {
    const folder = scratchFolder(CORPUS);
    await launch(folder, 5, `${TRAIN} --shard-size 1GiB --documents lines --sample 0.5`);
    expect(tokenizerText(folder)).toBe(await singleMachine({ documents: "lines", sample: 0.5 }));
  });

  test("a killed rank is named, and a launch of another size counts only what is missing", async () => {
    const folder = scratchFolder(CORPUS);
    const slow = start(folder, `${TRAIN} ${asRank(1, 4)} --chunk-size 1 --checkpoint-every 0.05`);
    await expect.poll(() => countsFiles(folder).length, PATIENTLY).toBeGreaterThan(0);
    slow.child.kill("SIGKILL");
    const done = await runJson(folder, `${TRAIN} ${asRank(2, 4)}`);
    const failed = await run(folder, `${TRAIN} ${asRank(0, 4)} --wait-timeout 0.5`);
    expect(failed.stderr).toContain("error: no heartbeat from ranks 1, 3 of 4 for 0.5s");
    expect(failed.status).toBe(1);
    expect(existsSync(join(folder, "out"))).toBe(false);

    const [leader] = await launch(folder, 3);
    await expectSingleMachineBytes(folder);
    expect(leader.bytesReused).toBeGreaterThan(1.5 * done.bytes);
    expect(leader.bytesReused).toBeLessThan(leader.bytes);

    const again = await runJson(folder, `${TRAIN} ${asRank(0, 7)}`);
    expect(again.bytesReused).toBe(again.bytes);
  });

  test("the leader counts what overlapping and damaged files leave out", async () => {
    const [folder, other] = [scratchFolder(CORPUS), scratchFolder(CORPUS)];
    await Promise.all([
      runJson(folder, `${TRAIN} ${asRank(1, 3)}`),
      runJson(folder, `${TRAIN} ${asRank(2, 3)}`),
      runJson(other, `${TRAIN} ${asRank(1, 2)}`),
    ]);
    const [damaged] = countsFiles(folder);
    writeFileSync(damaged, readFileSync(damaged).fill(7, 30, 34));
    cpSync(join(other, ".pairmill/counts"), join(folder, ".pairmill/counts"), { recursive: true });
    const leader = await runJson(folder, `${TRAIN} ${asRank(0, 3)}`);
    expect(JSON.stringify(leader.events)).toContain("no other machine's counts covered");
    await expectSingleMachineBytes(folder);
  });

  test("a copy at another place, with other times, is the same corpus", async () => {
    const [folder, elsewhere] = [scratchFolder(CORPUS), scratchFolder(CORPUS)];
    utimesSync(join(elsewhere, "corpus/a.txt"), 1000, 1000);
    await runJson(elsewhere, `${TRAIN} ${asRank(1, 2)} --checkpoint ${folder}/.pairmill`);
    const leader = await runJson(folder, `${TRAIN} ${asRank(0, 2)}`);
    expect(JSON.stringify(leader.events)).not.toContain("no other machine's counts");
    await expectSingleMachineBytes(folder);
  });

  test.for([
    ["other settings", {}, "--pattern gpt2", "--wait-timeout 0.2"],
    ["another corpus", { "corpus/deep/d.txt": "a short two\n" }, "", ""],
  ] as const)("a rank with %s is refused", async ([difference, files, flags, patience]) => {
    const [folder, elsewhere] = [scratchFolder(CORPUS), scratchFolder({ ...CORPUS, ...files })];
    await runJson(elsewhere, `${TRAIN} ${asRank(1, 2)} --checkpoint ${folder}/.pairmill ${flags}`);
    const { status, stderr } = await run(folder, `${TRAIN} ${asRank(0, 2)} ${patience}`);
    expect(stderr).toMatch(
      new RegExp(`error: rank 1 on .* does not fit rank 0: it has ${difference}`),
    );
    expect(status).toBe(1);
  });

  test("a rank that learns no superwords is refused by a leader that does", async () => {
    const folder = scratchFolder(CORPUS);
    await runJson(folder, `${TRAIN} ${asRank(1, 2)}`);
    const { stderr } = await run(
      folder,
      `${TRAIN} ${asRank(0, 2)} --superwords 9 --wait-timeout 0.2`,
    );
    expect(stderr).toMatch(/rank 1 on .* does not fit rank 0: it has other settings for learning/);
  });

  test("a rank's failure ends the leader, with its cause", async () => {
    const bad = Buffer.concat([Buffer.from(CORPUS["corpus/a.txt"]), Buffer.from([0xff, 10])]);
    const folder = scratchFolder({ "corpus/a.txt": bad });
    expect((await run(folder, `${TRAIN} ${asRank(1, 2)}`)).status).toBe(1);
    const { stderr } = await run(folder, `${TRAIN} ${asRank(0, 2)} --wait-timeout 0.2`);
    expect(stderr).toMatch(/error: rank 1 on .* failed: corpus\/a\.txt.*\nhint: .*--on-error/);
  });

  const endpoint = process.env.PAIRMILL_TEST_S3;
  test.skipIf(!endpoint)("the checkpoint may be on S3", async () => {
    const { AwsClient } = await import(
      "../../../packages/stream/node_modules/aws4fetch/dist/aws4fetch.esm.mjs"
    );
    const keys = { accessKeyId: "test-key", secretAccessKey: "test-secret", service: "s3" };
    await new AwsClient(keys).fetch(`${endpoint}/ranks`, { method: "PUT" });
    const folder = scratchFolder(CORPUS);
    const setup = `export AWS_ENDPOINT_URL=${endpoint} AWS_ACCESS_KEY_ID=test-key AWS_SECRET_ACCESS_KEY=test-secret`;
    const line = `${TRAIN} --checkpoint s3://ranks/${randomUUID()}`;
    const ranks = upTo(2).map((rank) => start(folder, `${line} ${asRank(rank, 2)}`, setup).ended);
    expect(await Promise.all(ranks)).toMatchObject([{ status: 0 }, { status: 0 }]);
    await expectSingleMachineBytes(folder);
  });

  const mpirun = process.env.PAIRMILL_TEST_MPIRUN;
  if (!mpirun)
    process.stderr.write("Skipping the tests under mpirun: run .ci/with-cluster npm test\n");
  test.skipIf(!mpirun).for([1, 2, 3, 7])(
    "mpirun -n %i gives the single machine's bytes",
    async (size) => {
      const folder = scratchFolder(CORPUS);
      // mpirun listens on every interface, so it gets a network that has only loopback.
      const launcher = `unshare -rn sh -c 'ip link set lo up; exec "$@"' sh ${mpirun} --allow-run-as-root --oversubscribe -n ${size}`;
      const { status, stderr } = await start(
        folder,
        `${TRAIN} --distributed`,
        `export HOME=$PWD; set -- ${launcher} "$@"`,
      ).ended;
      expect(stderr).toContain(`Rank ${size - 1} of ${size} takes`);
      expect(status).toBe(0);
      await expectSingleMachineBytes(folder);
    },
  );
});

describe("ranks with no storage in common", () => {
  const COUNT = "count corpus --threads 1 --shard-size 16KiB";

  test("their files add up to the single machine's, and a missing one is named", async () => {
    const folder = scratchFolder(CORPUS);
    await Promise.all([
      launch(folder, 3, `${COUNT} -o {rank}.counts`),
      runJson(folder, `${COUNT} -o whole.counts --no-checkpoint`),
    ]);
    const [merging, training] = await Promise.all([
      run(folder, "merge 0.counts 2.counts -o part.counts"),
      run(folder, "train 1.counts -o out"),
    ]);
    expect(merging.stderr).toContain("error: the counts of rank 1 of 3 are missing");
    expect(training.stderr).toContain("error: the counts of ranks 0, 2 of 3 are missing");
    expect([merging.status, training.status]).toEqual([1, 1]);

    const partial = await runJson(folder, "merge 0.counts 2.counts -o part.counts --allow-partial");
    expect(partial.warnings).toEqual([expect.stringContaining("rank 1 of 3")]);
    await Promise.all([
      runJson(folder, "merge part.counts 1.counts -o all.counts"),
      runJson(folder, "train 0.counts 1.counts 2.counts -o out --vocab-size 900"),
    ]);
    expect(readFileSync(join(folder, "all.counts"))).toEqual(
      readFileSync(join(folder, "whole.counts")),
    );
    await expectSingleMachineBytes(folder);
  });

  test("under a scheduler, an output without {rank} is written whole by rank 0", async () => {
    const folder = scratchFolder(CORPUS);
    const tasks = upTo(2).map(
      (rank) =>
        start(
          folder,
          `${COUNT} -o all.counts --distributed`,
          `export SLURM_PROCID=${rank} SLURM_NTASKS=2`,
        ).ended,
    );
    await Promise.all(tasks);
    await runJson(folder, "train all.counts -o out --vocab-size 900");
    await expectSingleMachineBytes(folder);
  });
});

test("the parts of a partition train the same tokenizer", async () => {
  const folder = scratchFolder(CORPUS);
  const { stdout } = await run(folder, "partition corpus --parts 3 -o parts");
  expect(stdout).toMatch(/^Wrote 3 parts in parts: [\d,]+ documents, .* in the field text/);
  expect(readdirSync(join(folder, "parts"))).toHaveLength(4);
  await runJson(folder, "train parts -o out --vocab-size 900");
  await expectSingleMachineBytes(folder);
});
