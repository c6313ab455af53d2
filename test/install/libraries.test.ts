import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/published.ts";
import { bucketForProfile } from "./bucket.ts";
import { emptyProject, rareWords, run, TOKENIZER, tarballsFor, tool } from "./project.ts";

const NODE = { packages: ["@types/node@20"], lib: ["ES2022"], types: ["node"] };
const BROWSER = { packages: [], lib: ["ES2022", "DOM"], types: [] };

/** Installs a library alone, compiles consumers/NAME.ts against its types, and gives what it prints. */
async function consume(name: string, files = {}, { packages, lib, types } = NODE) {
  const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: false, lib, types };
  const project = emptyProject({
    ...files,
    "main.ts": readFileSync(new URL(`consumers/${name}.ts`, import.meta.url)),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  await run(project, ["npm", "install", ...tarballsFor(name), ...packages]);
  await run(project, [tool("tsc")]);
  return JSON.parse(await run(project, ["node", "main.js"]));
}

function missing(name: string) {
  return { code: "MISSING_DEPENDENCY", hint: expect.stringContaining(`npm install ${name}`) };
}

test("core trains and encodes, with no types of Node", async () => {
  // "aa" is the first merge, and follows the 256 bytes.
  expect(await consume("core", {}, BROWSER)).toEqual({ ids: [256, 256], text: "aaaa" });
});

test("stream trains on threads, and names a reader that is not installed", async () => {
  const zstd = readFileSync(join(ROOT, "packages/stream/test/formats/fixtures/pzstd.jsonl.zst"));
  const { tokenizer, workers, error } = await consume("stream", { "a.jsonl.zst": zstd });
  expect(tokenizer).toEqual(TOKENIZER);
  expect(workers).toBeGreaterThanOrEqual(2);
  expect(error).toMatchObject(missing("zstd-napi"));
});

test("stream reads S3 with keys alone, and for a profile names the package to install", async () => {
  const main = `import { inspectPath } from "@pairmill/stream";
    const found = await inspectPath("s3://b/a.txt").catch((error) => error);
    console.log(found.hint ?? found.documents[0].text);`;
  const [project, env] = [emptyProject({ "main.js": main }), await bucketForProfile()];
  const read = (more = {}) => run(project, ["node", "main.js"], { ...env, ...more });
  await run(project, ["npm", "install", ...tarballsFor("stream")]);
  expect(await read({ AWS_ACCESS_KEY_ID: "key", AWS_SECRET_ACCESS_KEY: "s" })).toBe("hello\n");
  expect(await read()).toContain("npm install @aws-sdk/credential-provider-node");
  await run(project, ["npm", "install", "@aws-sdk/credential-provider-node"]);
  expect(await read()).toBe("hello\n");
});

test("stream writes SentencePiece's file by itself, and for GGUF names the package to install", async () => {
  const main = `import { train } from "@pairmill/core";
    import { saveTokenizer } from "@pairmill/stream";
    const pieces = await train(["to be or not to be"], { sentencepiece: true, vocabSize: 280 });
    await saveTokenizer(pieces, "a.model", { format: "sentencepiece" });
    const saved = await saveTokenizer(pieces, "a.gguf", { format: "gguf" }).catch((error) => error);
    console.log(saved.hint ?? "saved");`;
  const project = emptyProject({ "main.js": main });
  await run(project, ["npm", "install", ...tarballsFor("stream")]);
  expect(await run(project, ["node", "main.js"])).toContain("npm install @huggingface/gguf");
  await run(project, ["npm", "install", "@huggingface/gguf"]);
  expect(await run(project, ["node", "main.js"])).toBe("saved\n");
});

test("checkpoint lets a second run reuse the first", async () => {
  expect(await consume("checkpoint")).toEqual({ tokenizer: TOKENIZER, reused: [0, 1] });
});

test("estimate forecasts, and warns from its worker", async () => {
  const { distinctWords, warning } = await consume("estimate", { "rare.txt": rareWords() });
  expect(distinctWords.expected / 640_000).toBeCloseTo(1, 0);
  expect(warning).toContain("will probably not fit");
});

test("distributed partitions, counts on ranks, and names the queue's client", async () => {
  const { tokenizer, parts, error } = await consume("distributed");
  expect(tokenizer).toEqual(TOKENIZER);
  expect(parts).toBe(2);
  expect(error).toMatchObject(missing("bullmq"));
});
