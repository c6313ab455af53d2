import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import {
  prose,
  random,
  run,
  runJson,
  scratchFolder,
  start,
  tokenizerText,
  transcript,
} from "./pairmill.ts";

const SEED = Number(process.env.SEED ?? 1);
const TEXT = prose(SEED, 800_000);
const TRAIN = "train -o out --vocab-size 5000";
/** Cuts a small corpus up, so that it goes to worker threads and is saved in many steps. */
const FINELY = "--shard-size 512KiB --chunk-size 16KiB --checkpoint-every 0.005";
const UNDISTURBED = (await train([TEXT], { vocabSize: 5000 })).toFiles()["tokenizer.json"];
const ATTEMPTS = 8;

function savedFiles(folder: string): string[] {
  try {
    return readdirSync(join(folder, ".pairmill"), { recursive: true, encoding: "utf8" });
  } catch {
    return [];
  }
}

const has = (files: string[], ending: string) => files.some((file) => file.endsWith(ending));

/** Each moment is told by what the checkpoint holds. */
const MOMENTS = {
  counting: (files: string[]) => has(files, ".counts") && !has(files, ".merges"),
  saving: (files: string[]) => has(files, ".counts") && has(files, ".tmp"),
  learning: (files: string[]) => has(files, ".merges"),
};

/**
 * Lets a run go on a millisecond at a time, and signals it once it has been seen at the moment
 * `sightings` times. A run that outpaces the test is tried again.
 */
async function interrupt(
  { moment, input = "a.txt", threads = 1, sightings = 1 },
  signal: NodeJS.Signals,
) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const folder = scratchFolder({ [input]: input.endsWith(".gz") ? gzipSync(TEXT) : TEXT });
    const { child, ended } = start(folder, `${TRAIN} ${input} --threads ${threads} ${FINELY}`);
    let left = Math.ceil(sightings / 2 ** attempt);
    while (left > 0 && child.exitCode === null) {
      child.kill("SIGCONT");
      await sleep(1);
      child.kill("SIGSTOP");
      if (MOMENTS[moment](savedFiles(folder))) left--;
    }
    child.kill(signal);
    child.kill("SIGCONT");
    const outcome = await ended;
    if (!readdirSync(folder).includes("out")) return { folder, outcome };
  }
  throw new Error(`never caught a run ${moment}`);
}

const next = random(SEED);
const KILLS = [
  { moment: "counting", input: "a.txt", threads: 2 },
  { moment: "counting", input: "a.txt.gz", threads: 1 },
  { moment: "saving", input: "a.txt", threads: 1 },
  { moment: "learning", input: "a.txt", threads: 1 },
].map((kill) => ({ ...kill, sightings: 1 + Math.floor(next() * 12) }));

test.for(KILLS)(
  "killed in $moment of $input, it resumes with other threads and memory to the same bytes",
  async (kill) => {
    const { moment, input, threads } = kill;
    const { folder, outcome } = await interrupt(kill, "SIGKILL");
    expect(outcome.status).toBe("SIGKILL");
    const resumed = await runJson(
      folder,
      `${TRAIN} ${input} --threads ${3 - threads} --memory 1GiB`,
    );
    expect(tokenizerText(folder)).toBe(UNDISTURBED);
    expect(resumed).toMatchObject({ bytes: Buffer.byteLength(TEXT), documents: 1, warnings: [] });
    expect(resumed.bytesReused).toBeGreaterThan(0);
    if (moment === "learning") {
      expect(resumed.bytesReused).toBe(resumed.bytes);
      expect(resumed.mergesReused).toBeGreaterThan(0);
    }
    expect(has(savedFiles(folder), ".tmp")).toBe(false);
  },
);

test.for([
  { moment: "counting", threads: 2, signal: "SIGINT", status: 130, reused: "bytesReused" },
  { moment: "learning", signal: "SIGTERM", status: 143, reused: "mergesReused" },
] as const)("$signal in $moment exits with $status, and the run resumes", async (expected) => {
  const { folder, outcome } = await interrupt(expected, expected.signal);
  expect(outcome.status).toBe(expected.status);
  expect(outcome.stderr).not.toMatch(/error|warning/);
  expect((await runJson(folder, `${TRAIN} a.txt`))[expected.reused]).toBeGreaterThan(0);
  expect(tokenizerText(folder)).toBe(UNDISTURBED);
});

test("a signal ends a run that is waiting for stdin", async () => {
  const { child, ended, says } = start(scratchFolder(), "train - -o out");
  child.stdin?.write(TEXT.slice(0, 100_000));
  await says(/stdin/);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
});

test.for([
  { how: "at its deadline", again: false },
  { how: "at a second signal", again: true },
])("a run that cannot stop is ended $how", async ({ again }) => {
  const folder = scratchFolder();
  // Opening a pipe that nobody writes to never returns.
  execFileSync("mkfifo", [join(folder, "pipe")]);
  const { child, ended, says } = start(folder, "train pipe -o out");
  await says(/^Counting/m);
  child.kill("SIGTERM");
  await says(/Stopping/);
  if (again) await sleep(200).then(() => child.kill("SIGTERM"));
  const { status, stderr } = await ended;
  expect(status).toBe("SIGTERM");
  expect(stderr.includes("gave up waiting")).toBe(!again);
});

test("two runs on one folder both get the right answer, and leave it whole", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const outputs = ["one", "two"];
  await Promise.all(
    outputs.map((output) => runJson(folder, `${TRAIN} a.txt -o ${output} --threads 1 ${FINELY}`)),
  );
  const third = await runJson(folder, `${TRAIN} a.txt`);
  expect(third).toMatchObject({
    bytesReused: third.bytes,
    mergesReused: third.merges,
    warnings: [],
  });
  for (const output of [...outputs, "out"]) expect(tokenizerText(folder, output)).toBe(UNDISTURBED);
});

test("a disk that fills up gives a clear error, and loses nothing that was saved", async () => {
  const small = prose(3, 20_000);
  const folder = scratchFolder({ "small.txt": small, "a.txt": TEXT });
  const line = "train small.txt a.txt -o out --vocab-size 300";
  await runJson(folder, "train small.txt -o out --vocab-size 300");
  const earlier = tokenizerText(folder);
  const outcome = await start(folder, line, "ulimit -f 100").ended;
  expect(transcript(outcome)).toMatch(
    /error: cannot write \.pairmill\/.*larger than is allowed\nhint: .*\nexit 1$/,
  );
  expect(tokenizerText(folder)).toBe(earlier);
  expect(has(savedFiles(folder), ".tmp")).toBe(false);
  expect(await runJson(folder, line)).toMatchObject({
    bytesReused: Buffer.byteLength(small),
    warnings: [],
  });
});

test("a budget too small for the vocabulary is refused with its counts saved, and its hint works", async () => {
  const words = Array.from({ length: 40_000 }, (_, i) => i.toString(36));
  const folder = scratchFolder({ "a.txt": words.join(" ") });
  const line = "train a.txt -o out --pattern whitespace --vocab-size 1000000 --threads 1 --memory";
  const { status, stderr } = await run(folder, `${line} 200MiB`);
  expect(status).toBe(1);
  const refusal =
    /learning needs at least .*\n {2}the counts are saved.*\nhint: pass --memory (\w+)/;
  expect(stderr).toMatch(refusal);
  const larger = await runJson(folder, `${line} ${stderr.match(refusal)[1]}`);
  expect(larger.bytesReused).toBe(larger.bytes);
});
