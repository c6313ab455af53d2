// Every parser, on files with flipped bits, cuts and swapped lengths. Set PAIRMILL_TEST_DAMAGES to
// try more than a few of each.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import Database from "libsql";
import { expect, test } from "vitest";
import { seeded } from "../../core/test/twin/seeded.ts";
import { loadTokenizer, mergeCounts, readDocuments, saveTokenizer } from "../dist/index.js";
import { jsonLines } from "./recipe/posts.ts";
import { madeUpText } from "./run/corpus.ts";
import { scratchFolder } from "./scratch-folder.ts";

const DAMAGES = Number(process.env.PAIRMILL_TEST_DAMAGES ?? 12);
const TIMEOUT_MS = 120_000 + 200 * DAMAGES;
/** Far more than any of these small files needs, and less than a damaged length would ask for. */
const MAX_BYTES = 2 ** 31;
const LENGTHS = [0, 1, 0x7f, 0xffff, 0x7fffffff, 0xffffffff];

/** A format's description is at its start or its end, so half of the damage goes there. */
function damaged(bytes: Buffer, draw: () => number): Buffer {
  const copy = Buffer.from(bytes);
  const edge = Math.min(600, bytes.length - 4);
  const place = () =>
    [draw() % edge, bytes.length - 4 - (draw() % edge)][draw() % 4] ?? draw() % (bytes.length - 4);
  const [at, other] = [place(), place()];
  const kind = draw() % 5;
  if (kind === 0) return copy.subarray(0, at);
  if (kind === 1) copy.writeUInt32LE(LENGTHS[draw() % LENGTHS.length], at);
  else if (kind === 2) {
    bytes.copy(copy, at, other, other + 4);
    bytes.copy(copy, other, at, at + 4);
  } else copy[at] ^= 1 << (draw() % 8);
  return copy;
}

/** What `open` gives for each damaged copy that it does not refuse. A refusal must be a user's error. */
async function survivors(name: string, bytes: Buffer, open, beside = {}) {
  const [folder, draw] = [scratchFolder(beside), seeded(bytes.length)];
  const results = [];
  for (let index = 0; index < DAMAGES; index++) {
    const path = join(folder, name);
    rmSync(path, { force: true });
    writeFileSync(path, damaged(bytes, draw));
    try {
      results.push({ index, result: await open(path) });
    } catch (error) {
      expect(error.name, `damage ${index}: ${error.stack}`).toBe("PairmillError");
      expect(error.code, `damage ${index}: ${error.stack}`).not.toMatch(/INTERNAL|OUT_OF_MEMORY/);
    }
    expect(process.memoryUsage.rss(), `damage ${index}`).toBeLessThan(MAX_BYTES);
  }
  return results;
}

async function documentsIn(path: string) {
  const found = { documents: 0, messages: [] };
  const onProgress = ({ message }) => found.messages.push(message);
  for await (const _ of readDocuments([path], { onProgress })) found.documents++;
  return found;
}

const fixtures = (folder: string) =>
  readdirSync(join(import.meta.dirname, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => [name, readFileSync(join(import.meta.dirname, folder, name))] as const);

const RECORDS = madeUpText(30)
  .split("\n", 30)
  .map((text, id) => ({ id, text }));
const REFUSED_WHOLE = /^(damaged|bad-bytes|no-content|encrypted|sha256|large-dictionary)/;
const CONTAINERS = [
  ...["formats/fixtures", "tables/fixtures", "tables/fixtures/lists"].flatMap(fixtures),
  ["a.jsonl.gz", gzipSync(jsonLines(RECORDS))],
].filter(([name]) => !REFUSED_WHOLE.test(name) && !name.endsWith(".jsonl"));

test.each(CONTAINERS)(
  "damage to %s loses no document in silence",
  async (name, bytes) => {
    const whole = await documentsIn(join(scratchFolder({ [name]: bytes }), name)).catch(() => null);
    for (const { index, result } of await survivors(name, bytes, documentsIn)) {
      // These have no checksums, so damage that makes a text null or empty leaves a valid file.
      if (!whole || /\.(arrow|parquet)$/.test(name)) continue;
      const isSaid = result.messages.join() !== whole.messages.join();
      if (!isSaid)
        expect(result.documents, `damage ${index}`).toBeGreaterThanOrEqual(whole.documents);
    }
  },
  TIMEOUT_MS,
);

test.each([
  ["a.jsonl", jsonLines(RECORDS)],
  ["a.json", JSON.stringify(RECORDS, null, 1)],
  ["a.csv", `id,text\n${RECORDS.map(({ id, text }) => `${id},"${text}"\n`).join("")}`],
  ["a.txt", `\ufeff${madeUpText(30)}`],
])(
  "damage to %s is read or refused",
  async (name, text) => {
    const encoding = name === "a.txt" ? "utf16le" : "utf8";
    for (const { result } of await survivors(name, Buffer.from(text, encoding), documentsIn)) {
      expect(result.documents).toBeLessThanOrEqual(2 * RECORDS.length);
    }
  },
  TIMEOUT_MS,
);

test(
  "damage to a SQLite database is read or refused",
  async () => {
    const path = join(scratchFolder(), "a.db");
    const database = new Database(path);
    database.exec("PRAGMA page_size = 512; CREATE TABLE docs (text TEXT)");
    for (const { text } of RECORDS) database.prepare("INSERT INTO docs VALUES (?)").run(text);
    database.close();
    for (const { result } of await survivors("a.db", readFileSync(path), documentsIn)) {
      expect(result.documents).toBeGreaterThan(0);
    }
  },
  TIMEOUT_MS,
);

test(
  "a damaged counts file is refused, or has all its words",
  async () => {
    const [, bytes] = fixtures("counts/fixtures").find(([name]) => name === "version-2.counts");
    const wordsIn = async (path) => (await mergeCounts([path], `${path}.counts.tsv`)).distinctWords;
    const whole = await wordsIn(join(scratchFolder({ "a.counts": bytes }), "a.counts"));
    for (const { result } of await survivors("a.counts", bytes, wordsIn))
      expect(result).toBe(whole);
  },
  TIMEOUT_MS,
);

test.each([
  ["hf", "tokenizer.json", {}],
  ["tiktoken", "tokenizer.tiktoken", {}],
  ["gpt2", "merges.txt", { pattern: "gpt2" }],
  ["gpt2", "vocab.json", { pattern: "gpt2" }],
  ["hf", "tokenizer.model", { sentencepiece: true }],
])(
  "a tokenizer in %s with a damaged %s encodes or is refused",
  async (format, name, options) => {
    const tokenizer = await train([madeUpText(30)], { vocabSize: 330, ...options });
    const written = await saveTokenizer(tokenizer, scratchFolder(), { format });
    const files = Object.fromEntries(written.map((path) => [basename(path), readFileSync(path)]));
    async function encode(path) {
      const loaded = await loadTokenizer(path);
      return loaded.decode(loaded.encode(RECORDS[0].text));
    }
    for (const { result } of await survivors(name, files[name], encode, files)) {
      expect(result).toBeTypeOf("string");
    }
  },
  TIMEOUT_MS,
);
