import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { train } from "@pairmill/core";
import { expect, test, vi } from "vitest";
import { loadTokenizer } from "../../src/engine/tokenizer-files/load-tokenizer.ts";
import { readDocuments } from "../../src/read-documents.ts";
import { checkWritable } from "../../src/storage/check-writable.ts";
import { retryAfterMs } from "../../src/storage/remote/retry.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { textsOf } from "../texts-of.ts";
import { listen } from "./loopback.ts";
import { serveHub, TOKEN } from "./loopback-hub.ts";

const NAME = "datasets/me/words";
const DATASET = `hf://${NAME}`;
const CARD = `---
configs:
- config_name: all
  data_files: "data/*/*"
  default: true
- config_name: small
  data_files: "sample/*"
---`;
const FILES = {
  "README.md": CARD,
  ".gitattributes": "*.txt filter=lfs",
  "sample/é #1?%20+.txt": "odd",
  "sample/b.txt": "plain",
  ...Object.fromEntries([..."abcdefg"].map((name) => [`data/${name}/0.txt`, name])),
};

const errorOf = (input: string) => textsOf(input).catch((error) => error);

test.for([
  ["", {}],
  ["", { subset: "small" }],
  ["/data/c", {}],
  ["/data/[a-c]/*.txt", {}],
  ["/**/b.txt", {}],
  ["/sample/é #1?%20+.txt", {}],
] as const)(
  "a dataset's %j with %j reads as the same folder on disk does",
  async ([path, options]) => {
    await serveHub({ [NAME]: FILES });
    const onDisk = await textsOf(scratchFolder(FILES) + path, options);
    expect(await textsOf(DATASET + path, options)).toEqual(onDisk);
  },
);

test("a revision is a branch, a commit or one of the Hub's own refs", async () => {
  const hub = await serveHub({ [NAME]: { "a.txt": "main" } });
  const sha = hub.commit(NAME, { "a.txt": "old" }, "team/v1");
  hub.commit(NAME, { "a.txt": "converted" }, "refs/convert/parquet");
  expect(await textsOf(`${DATASET}@team%2Fv1`)).toEqual(["old"]);
  expect(await textsOf(`${DATASET}@${sha}/a.txt`)).toEqual(["old"]);
  expect(await textsOf(`${DATASET}@refs/convert/parquet/a.txt`)).toEqual(["converted"]);
});

test("a run stays at its commit when the branch moves, and the next run sees the new one", async () => {
  const hub = await serveHub({ [NAME]: { "a.txt": "old a", "b.txt": "old b" } });
  const texts = [];
  for await (const { text } of readDocuments([DATASET])) {
    texts.push(text);
    hub.commit(NAME, { "a.txt": "new a", "b.txt": "new b" });
    hub.expireLinks();
  }
  expect(texts).toEqual(["old a", "old b"]);
  expect(await textsOf(DATASET)).toEqual(["new a", "new b"]);
});

test("a file that is not the one listed is an error", async () => {
  const files = { "a.txt": "one", "b.txt": "two" };
  const hub = await serveHub({ [NAME]: files });
  const documents = readDocuments([DATASET]);
  await documents.next();
  files["b.txt"] = "six";
  hub.expireLinks();
  await expect(documents.next()).rejects.toThrow("b.txt changed while it was read");
});

test("a file's link is asked for once, and the token goes to the Hub alone", async () => {
  const hub = await serveHub({ [NAME]: { "a.txt": "secret text" } }, { access: "private" });
  vi.stubEnv("HF_TOKEN_PATH", join(scratchFolder({ token: `${TOKEN}\n` }), "token"));
  expect(await textsOf(DATASET)).toEqual(["secret text"]);
  expect(hub.requests.filter(({ url }) => url.includes("/resolve/"))).toHaveLength(1);
  expect(hub.cdn.requests.length).toBeGreaterThan(1);
  expect(inspect(hub.cdn.requests.map(({ headers }) => headers))).not.toContain(TOKEN);
});

test.for([
  ["gated", DATASET, "the repository is gated"],
  ["private", DATASET, "no such dataset, or it is private"],
  ["public", "hf://datasets/me/other", "no such dataset, or it is private"],
  ["public", "hf://me/words", "no such model, or it is private"],
] as const)("on a %s Hub, the error for %s names HF_TOKEN", async ([access, input, problem]) => {
  await serveHub({ [NAME]: FILES }, { access });
  for (const token of ["", "hf_wrong_hush"]) {
    vi.stubEnv("HF_TOKEN", token);
    const error = await errorOf(input);
    expect(error.message).toContain(problem);
    expect(error.hint).toContain("HF_TOKEN");
    expect(inspect(error, { depth: 9 })).not.toContain("hush");
  }
});

test.for([
  [`${DATASET}@nope`, "there is no such revision"],
  [`${DATASET}/no/such.txt`, "no/such.txt does not exist"],
  [`${DATASET}/../other`, "does not name a repository"],
  ["hf://datasets/words", "does not name a repository"],
])("%s is refused", async ([input, problem]) => {
  await serveHub({ [NAME]: FILES });
  await expect(textsOf(input)).rejects.toThrow(problem);
});

test("the Hub is not an output", async () => {
  await serveHub({ [NAME]: FILES });
  await expect(checkWritable(`${DATASET}/out`, "folder")).rejects.toThrow(
    "words/out: hf:// is read-only",
  );
});

test.for(["<html>Sign in</html>", "{}"])("%s is not taken for the Hub's answer", async (page) => {
  await serveHub({});
  vi.stubEnv("HF_ENDPOINT", (await listen((_, response) => response.end(page))).origin);
  await expect(textsOf(DATASET)).rejects.toThrow("not from the Hub");
});

test("the Hub's rate limit says how long to wait", () => {
  expect(retryAfterMs({ ratelimit: '"api";r=0;t=55' })).toBe(56_000);
  expect(retryAfterMs({ ratelimit: '"api";r=12;t=55' })).toBeUndefined();
  expect(retryAfterMs({ "retry-after": "7" })).toBe(7000);
});

test("a tokenizer is loaded with the files beside it, and without the weights", async () => {
  const files = {
    ...(await train(["low lower lowest"], { vocabSize: 260 })).toFiles(),
    "chat_template.jinja": "{{ messages }}",
    "additional_chat_templates/tools.jinja": "{{ tools }}",
    "model.safetensors": "weights",
  };
  const hub = await serveHub({ "me/model": files }, { isFaulty: true });
  const onDisk = await loadTokenizer(scratchFolder(files));
  expect((await loadTokenizer("hf://me/model")).toFiles()).toEqual(onDisk.toFiles());
  expect(hub.cdn.requests).toEqual([]);
  await expect(loadTokenizer("hf://me/other")).rejects.toMatchObject({
    hint: expect.stringContaining("HF_TOKEN"),
  });
});

const python = process.env.PAIRMILL_TEST_PYTHON ?? "";
test.skipIf(!python)("Hugging Face's own client takes the stand-in for the Hub", async () => {
  const hub = await serveHub({ [NAME]: FILES }, { access: "private" });
  const folder = scratchFolder();
  const script = `from huggingface_hub import snapshot_download
snapshot_download("me/words", repo_type="dataset", local_dir="copy")`;
  const env = { ...hub.variables, HF_TOKEN: TOKEN, HF_HOME: folder, HF_HUB_DISABLE_TELEMETRY: "1" };
  await promisify(execFile)(python, ["-c", script], { cwd: folder, env });
  for (const [path, text] of Object.entries(FILES)) {
    expect(readFileSync(join(folder, "copy", path), "utf8")).toBe(text);
  }
});
