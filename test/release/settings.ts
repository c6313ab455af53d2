// Trains with a spread of settings, through the public entries of any build.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const object = (name: string) => `s3://corpus/${name}`;
const TIMED = { timeField: "at", since: "2018-01-01" };

/** The file to read and the options, by name. Cases may be added, but none may change. */
const TRAININGS: Record<string, [file: string, options: object]> = {
  defaults: ["a.txt", {}],
  cl100k: ["a.txt", { pattern: "cl100k", documents: "lines" }],
  qwen2: ["a.txt", { pattern: "qwen2", normalize: "nfc", documents: "paragraphs" }],
  gpt2: ["a.txt", { pattern: "gpt2", normalize: "nfkc", separator: "<|end|>" }],
  whitespace: ["a.txt", { pattern: "whitespace", maxWordBytes: 16 }],
  regex: ["a.txt", { regex: String.raw` ?\p{L}+|\p{N}{1,2}|\s+|[^\s\p{L}\p{N}]+` }],
  specials: [
    "a.txt",
    { specials: ["<|end|>"], bosToken: "<s>", eosToken: "</s>", padToken: "<p>" },
  ],
  chars: ["a.txt", { alphabet: "chars", minCharCount: 3, unkToken: "<unk>" }],
  limits: ["a.txt", { vocabSize: 290, minFrequency: 1, maxTokenBytes: 4, minWordCount: 2 }],
  encoding: ["latin.txt", { encoding: "latin1" }],
  replace: ["latin.txt", { onError: "replace" }],
  jsonl: ["a.jsonl", {}],
  field: ["a.jsonl", { field: "meta.body", onError: "skip" }],
  where: ["a.jsonl", { where: ["score >= 0.2", "title ~ /Mill [0-6]/"] }],
  time: ["a.jsonl", { ...TIMED, until: "2023-01-01" }],
  sample: ["a.jsonl", { sample: 0.6, seed: 7 }],
  format: ["a.jsonl", { format: "text" }],
  json: ["a.json", { field: "title" }],
  csv: ["a.csv", {}],
  tsv: ["a.tsv", { where: "score < 0.7" }],
};

const SOURCES = [
  { id: "text", op: "source", paths: object("a.txt") },
  { id: "posts", op: "source", paths: object("a.jsonl") },
];

/** The nodes between the sources and training, of which the last is named `words`. */
const RECIPES: Record<string, object[]> = {
  steps: [
    { id: "new", op: "filter", inputs: "posts", where: "score > 0", ...TIMED },
    { id: "lines", op: "flat-map", inputs: "new", into: "lines" },
    { id: "plain", op: "map", inputs: "lines", replace: "MILL", with: "pump", flags: "gi" },
    { id: "some", op: "sample", inputs: "plain", fraction: 0.8, seed: 3 },
    { id: "words", op: "mix", inputs: ["text", "some"], weights: { some: 2.5 } },
  ],
  shares: [{ id: "words", op: "mix", inputs: ["text", "posts"], shares: { text: 1, posts: 3 } }],
  temperature: [{ id: "words", op: "mix", inputs: ["text", "posts"], temperature: 2 }],
};

export interface Trained {
  /** The hashes in the names of the checkpoint's files. */
  keys: string[];
  /** The SHA-256 of tokenizer.json. */
  tokenizer: string;
}

export function importPackage(build: string, name: string) {
  return import(pathToFileURL(join(build, "packages", name, "dist/index.js")).href);
}

export function digestOf(tokenizer: { toFiles(): Record<string, string> }): string {
  return createHash("sha256").update(tokenizer.toFiles()["tokenizer.json"]).digest("hex");
}

/** Each case trains in an empty folder. The bucket `corpus` must be served meanwhile. */
export async function casesOf(build: string) {
  const { train } = await importPackage(build, "core");
  const { runRecipe, trainCorpus } = await importPackage(build, "stream");
  const { openCheckpoint } = await importPackage(build, "checkpoint");
  const base = await train(["the mill, the miller"], { pattern: "gpt2", eosToken: "</s>" });
  const trainings = { ...TRAININGS, base: ["a.txt", { base, add: 20 }] } as typeof TRAININGS;

  const cases: Record<string, (folder: string) => Promise<Trained>> = {};
  for (const [name, [file, options]] of Object.entries(trainings)) {
    cases[name] = async (folder) => {
      const checkpoint = await openCheckpoint(folder);
      const { tokenizer } = await trainCorpus([object(file)], { ...options, checkpoint });
      return { keys: keysIn(folder), tokenizer: digestOf(tokenizer) };
    };
  }
  for (const [name, between] of Object.entries(RECIPES)) {
    cases[`recipe with ${name}`] = async (folder) => {
      const last = { id: "out", op: "train", inputs: "words", output: join(folder, "out") };
      const recipe = { settings: { pattern: "gpt2" }, nodes: [...SOURCES, ...between, last] };
      const { results } = await runRecipe(recipe, { checkpoint: await openCheckpoint(folder) });
      return { keys: keysIn(folder), tokenizer: digestOf(results.out.tokenizer) };
    };
  }
  return cases;
}

/** The rest of a file's name says which run wrote it, or is a checksum. */
function keysIn(checkpoint: string): string[] {
  const paths = readdirSync(checkpoint, { recursive: true, encoding: "utf8" });
  const keys = paths.flatMap((path) => /^counts\/\w+|^merges\/\w+\/\w+/.exec(path) ?? []);
  return [...new Set(keys)].sort();
}
