import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import {
  prose,
  run,
  runJson,
  scratchFolder,
  start,
  tokenizerText,
  transcript,
} from "./pairmill.ts";
import { REDIS, startRedis } from "./redis.ts";

const records = (seed) =>
  prose(seed, 30_000)
    .split("\n")
    .filter(Boolean)
    .map((text, n) => `${JSON.stringify({ text, score: n % 4, at: 1.6e9 + (n % 50) })}\n`)
    .join("");

const RECIPE = `
settings: { vocabSize: 400 }
nodes:
  - { id: web, op: source, paths: web, where: score > 0, sample: 0.7 }
  - { id: news, op: source, paths: news.jsonl.gz }
  - { id: recent, op: sample, inputs: news, latest: 100, timeField: at }
  - { id: own, op: module, inputs: recent, module: own.mjs }
  - { id: all, op: mix, inputs: [web, own], weights: { own: 2 } }
  - { id: out, op: train, inputs: all }
`;

const project = () =>
  scratchFolder({
    "recipe.yaml": RECIPE,
    "web/a.jsonl": records(1),
    "web/b.jsonl": records(2),
    // Stored, since each build of zlib compresses to a different size.
    "news.jsonl.gz": gzipSync(records(3), { level: 0 }),
    "own.mjs": 'import { change } from "./change.mjs";\nexport default ({ text }) => change(text);',
    "change.mjs": "export const change = (text) => text.toUpperCase();",
  });

/** The passes over text that a run made. */
const reads = ({ events }) =>
  events
    .filter(
      ({ type, phase, summary }) =>
        type === "finished" &&
        (phase === "scan" || (phase === "count" && summary.bytesReused < summary.bytes)),
    )
    .map(({ node }) => node);

test("reads no text for new weights, and after an edit only what depends on it", async () => {
  const folder = project();
  expect(reads(await runJson(folder, "run recipe.yaml"))).toEqual([
    "web",
    "recent",
    "news > recent > own",
  ]);
  const first = tokenizerText(folder);
  const [saved] = readdirSync(join(folder, ".pairmill/latest"));
  expect(JSON.parse(readFileSync(join(folder, ".pairmill/latest", saved), "utf8"))).toEqual({
    version: 1,
    least: [expect.any(Number), expect.any(Number)],
  });

  writeFileSync(join(folder, "recipe.yaml"), RECIPE.replace("own: 2", "own: 9"));
  expect(reads(await runJson(folder, "run recipe.yaml"))).toEqual([]);
  const second = tokenizerText(folder);
  expect(second).not.toBe(first);

  writeFileSync(join(folder, "change.mjs"), "export const change = (text) => text;");
  expect(reads(await runJson(folder, "run recipe.yaml"))).toEqual(["news > recent > own"]);
  expect(tokenizerText(folder)).not.toBe(second);
});

test("does not reuse the sample of a file whose relative path has changed", async () => {
  const folder = project();
  await runJson(folder, "count web/a.jsonl --sample 0.5 -o a.counts");
  expect(
    await runJson(folder, "count web/a.jsonl news.jsonl.gz --sample 0.5 -o b.counts"),
  ).toMatchObject({ bytesReused: 0 });
});

test("prints the plan and writes nothing for --dry-run", async () => {
  const folder = project();
  const before = readdirSync(folder);
  expect(transcript(await run(folder, "run recipe.yaml --dry-run"))).toMatchSnapshot();
  expect(readdirSync(folder)).toEqual(before);
});

test("makes the other results when one fails, and says so in its exit code", async () => {
  const folder = project();
  const more =
    "  - { id: gone, op: source, paths: gone }\n  - { id: lost, op: train, inputs: gone }\n";
  writeFileSync(join(folder, "recipe.yaml"), RECIPE + more);
  expect(transcript(await run(folder, "run recipe.yaml --no-checkpoint"))).toMatchSnapshot();
  expect(existsSync(join(folder, "out/tokenizer.json"))).toBe(true);
});

test("checks the fields of a pipe as it is read", async () => {
  const { status, stderr } = await run(
    scratchFolder(),
    "count - --where scor!=0 -o a.counts",
    records(1),
  );
  expect(stderr).toMatch(
    /no record in stdin has the field "scor"\n {2}fields here: text, score, at/,
  );
  expect(status).toBe(1);
});

test("gives the same tokenizer on one thread, on three, and on ranks", async () => {
  const folder = project();
  await runJson(folder, "run recipe.yaml --threads 1 --no-checkpoint");
  const expected = tokenizerText(folder);
  const threaded = project();
  await runJson(threaded, "run recipe.yaml --threads 3 --shard-size 5000 --chunk-size 999");
  expect(tokenizerText(threaded)).toBe(expected);

  const shared = project();
  const flags = "--world-size 2 --threads 1 --shard-size 9000 --checkpoint run";
  const [, follower] = await Promise.all(
    [0, 1].map((rank) => runJson(shared, `run recipe.yaml --rank ${rank} ${flags}`)),
  );
  expect(follower.bytes).toBeGreaterThan(0);
  expect(follower.results).toEqual({});
  expect(tokenizerText(shared)).toBe(expected);
});

test("sources of one compressed file each go to different ranks", async () => {
  const ids = ["a", "b", "c"];
  const nodes = [
    ...ids.map((id) => ({ id, op: "source", paths: `${id}.txt.gz` })),
    { id: "out", op: "train", inputs: ids, vocabSize: 400 },
  ];
  const texts = ids.map((_, seed) => prose(seed + 1, 20_000));
  const folder = scratchFolder({
    "recipe.json": JSON.stringify({ nodes }),
    ...Object.fromEntries(ids.map((id, n) => [`${id}.txt.gz`, gzipSync(texts[n])])),
  });
  await runJson(folder, "run recipe.json --no-checkpoint");
  const expected = tokenizerText(folder);

  // One after another, so that the leader cannot be what the others wait for.
  const asRank = (rank) => runJson(folder, `run recipe.json --rank ${rank} --world-size 3`);
  expect((await asRank(2)).bytes).toBe(Buffer.byteLength(texts[2]));
  expect((await asRank(1)).bytes).toBe(Buffer.byteLength(texts[1]));
  expect(JSON.stringify((await asRank(0)).events)).not.toContain("no other machine's counts");
  expect(tokenizerText(folder)).toBe(expected);
});

test("waits for a silent rank once, and not once for each source", async () => {
  const line = "run recipe.yaml --rank 0 --world-size 2 --threads 1 --wait-timeout 0.2";
  const { status, stderr } = await run(project(), line);
  expect(stderr.match(/Waiting for rank 1/g)).toHaveLength(1);
  expect(stderr).toContain("error: out: no heartbeat from rank 1 of 2");
  expect(status).toBe(1);
});

test("takes a recipe for a corpus only when told to", async () => {
  const folder = project();
  for (const command of ["train", "estimate"]) {
    const { status, stderr } = await run(folder, `${command} recipe.yaml -o out`);
    expect(stderr).toContain("error: recipe.yaml looks like a recipe, not a corpus");
    expect(status).toBe(2);
  }
  const { bytes } = await runJson(folder, "train recipe.yaml --format text -o out");
  expect(bytes).toBe(RECIPE.length);
});

test.skipIf(!REDIS)("gives that tokenizer on the queue too", async () => {
  const [folder, { url }] = [project(), await startRedis()];
  await runJson(folder, "run recipe.yaml --threads 1 --no-checkpoint");
  const expected = tokenizerText(folder);
  writeFileSync(join(folder, "out/tokenizer.json"), "");
  start(folder, `worker --queue ${url} --threads 1 --module own.mjs`);
  const { events } = await runJson(folder, `run recipe.yaml --queue ${url} --shard-size 9000`);
  expect(events.filter(({ message }) => message?.includes("no other machine"))).toEqual([]);
  expect(tokenizerText(folder)).toBe(expected);
});
