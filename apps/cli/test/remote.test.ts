import { describe, expect, test, vi } from "vitest";
import { hashOf, listen, sendFile } from "../../../packages/stream/test/storage/loopback.ts";
import { serveHub, TOKEN } from "../../../packages/stream/test/storage/loopback-hub.ts";
import { useS3 } from "../../../packages/stream/test/storage/s3-environment.ts";
import { CORPUS, expectSingleMachineBytes, TRAIN } from "./cluster-corpus.ts";
import {
  everyFileIn,
  prose,
  run,
  runJson,
  scratchFolder,
  start,
  tokenizerText,
} from "./pairmill.ts";
import { REDIS, startRedis } from "./redis.ts";

const NAME = "datasets/me/words";
const TRAIN_ON_HUB = TRAIN.replace("corpus", `hf://${NAME}/corpus`);

test("a faulty Hub gives the folder's tokenizer, and counts outlive a commit", async () => {
  const hub = await serveHub({ [NAME]: CORPUS }, { isFaulty: true, access: "gated" });
  vi.stubEnv("HF_TOKEN", TOKEN);
  const folder = scratchFolder();
  const first = await runJson(folder, `${TRAIN_ON_HUB} --trace trace.json`);
  await expectSingleMachineBytes(folder);
  expect(new Set(hub.faults)).toEqual(new Set(["429", "5xx", "hang-up", "cut", "expired"]));
  expect(JSON.stringify(first) + everyFileIn(folder)).not.toContain("hush");

  hub.commit(NAME, { ...CORPUS, "corpus/deep/d.txt": "A SHORT ONE\n" });
  const second = await runJson(folder, TRAIN_ON_HUB);
  expect(second.bytesReused).toBeGreaterThan(0);
  expect(second.bytesReused).toBeLessThan(second.bytes);
});

test("threads read a URL whose secrets reach no output, and a new signature resumes", async () => {
  const text = prose(1, 5e6);
  const { origin } = await listen((request, response) =>
    request.url.includes("Signature=hush") && request.headers.authorization
      ? sendFile(request, response, request.url.startsWith("/a") ? text : "a b", { etag: "1" })
      : response.writeHead(403).end(),
  );
  const url = `${origin.replace("//", "//me:hush@")}/a.txt?id=hush&Signature=hush`;
  const small = url.replace("/a.txt", "/b.txt");
  const folder = scratchFolder();
  const train = "--vocab-size 300 --threads 2 --shard-size 1MiB -o out --trace trace.json";
  const results = [
    await runJson(folder, `train ${url}1 ${train}`),
    await runJson(folder, `eval out --on ${small} --html a.html`),
    await runJson(folder, `inspect ${small}`),
    await runJson(folder, `tokenize out ${small} -o ids.npy`),
  ];
  expect(everyFileIn(folder)).toContain('"counting 1"');
  expect(JSON.stringify(results) + everyFileIn(folder)).not.toMatch(/[=:]hush/);
  const again = await runJson(folder, `train ${url}2 ${train}`);
  expect(again.bytesReused).toBe(Buffer.byteLength(text));
});

test("hf://OWNER/NAME goes wherever a tokenizer does", async () => {
  const folder = scratchFolder(CORPUS);
  await runJson(folder, TRAIN);
  await serveHub({ "me/model": { "tokenizer.json": tokenizerText(folder) } });
  const encode = (tokenizer: string) => run(folder, `encode ${tokenizer}`, "a short one");
  expect(await encode("hf://me/model")).toEqual({ ...(await encode("out")), status: 0 });
  expect(await runJson(folder, "inspect hf://me/model@main")).toMatchObject({ vocabSize: 900 });
});

test("a run starts and resumes on S3 without the right to delete", async () => {
  const objects = new Map<string, Buffer>();
  const entry = ([key, content]: [string, Buffer]) =>
    `<Contents><Key>${key}</Key><Size>${content.length}</Size><ETag>"${hashOf("md5", content)}"</ETag></Contents>`;
  const { origin, requests } = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://s3");
    const [key, prefix] = [pathname.slice("/b/".length), searchParams.get("prefix")];
    if (request.method === "DELETE") return response.writeHead(403).end();
    if (request.method === "PUT") return objects.set(key, request.body) && response.end();
    if (objects.has(key)) return sendFile(request, response, objects.get(key));
    if (prefix === null) return response.writeHead(404).end();
    const listed = [...objects].filter(([each]) => each.startsWith(prefix)).sort();
    const page = `<IsTruncated>false</IsTruncated>${listed.map(entry).join("")}`;
    return response.end(`<ListBucketResult>${page}</ListBucketResult>`);
  });
  useS3(origin);
  const folder = scratchFolder(CORPUS);
  const { bytes } = await runJson(folder, `${TRAIN} --checkpoint s3://b/run`);
  expect(await runJson(folder, `${TRAIN} --checkpoint s3://b/run`)).toMatchObject({
    bytesReused: bytes,
  });
  expect(requests.map(({ method }) => method)).toContain("DELETE");
  await expectSingleMachineBytes(folder);
});

describe.skipIf(!REDIS)("a queue worker", () => {
  test("reads the Hub at the coordinator's commit", async () => {
    const [hub, redis] = [await serveHub({ [NAME]: CORPUS }), await startRedis()];
    const folder = scratchFolder();
    const coordinator = start(folder, `${TRAIN_ON_HUB} --queue ${redis.url}`);
    await coordinator.says(/no worker is connected/);
    hub.commit(NAME, { "corpus/a.txt": "all new" });
    start(folder, `worker --queue ${redis.url} --threads 1 --root . --root hf://${NAME}`);
    expect(await coordinator.ended).toMatchObject({ status: 0 });
    await expectSingleMachineBytes(folder);
  });

  test("holds out the documents that one machine does", async () => {
    const [redis, folder] = [await startRedis(), scratchFolder(CORPUS)];
    const train = `${TRAIN} --holdout 0.3`;
    const { holdout } = await runJson(folder, `${train} --no-checkpoint`);
    const alone = tokenizerText(folder);
    start(folder, `worker --queue ${redis.url} --threads 1 --root .`);
    const queued = await runJson(folder, `${train} --queue ${redis.url}`);
    expect(queued).toMatchObject({ holdout, bytesReused: 0 });
    expect(holdout.documents).toBeGreaterThan(0);
    expect(tokenizerText(folder)).toBe(alone);
  });

  test("reads a URL only under its roots", async () => {
    const redis = await startRedis();
    const { origin } = await listen((request, response) =>
      sendFile(request, response, request.url),
    );
    const folder = scratchFolder();
    start(folder, `worker --queue ${redis.url} --threads 1 --root . --root ${origin}/open`);
    const count = (path: string) =>
      run(folder, `train ${origin}/${path} -o out --queue ${redis.url}`);
    expect(await count("open/a.txt")).toMatchObject({ status: 0 });
    const refused = await Promise.all(["opener/a.txt", "open/..%2Fa.txt"].map(count));
    for (const { stderr } of refused) expect(stderr).toContain("outside the worker's roots");
  });
});
