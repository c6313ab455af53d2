// The files that the pages take for granted: small, and in the formats that their names promise.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { type TrainOptions, train } from "@pairmill/core";
import { countCorpus } from "@pairmill/stream";
import Database from "libsql";
import { compress } from "zstd-napi";
import { CLI, scratchFolder } from "../../cli/test/pairmill.ts";
import { declaration } from "../../examples/src/sample/declarations.ts";
import { REPOSITORY } from "../src/repository.ts";

const [en, fr, ru, sw] = ["eng", "fra", "rus", "swh"].map(declaration);
const copy = (path: string) => readFileSync(join(REPOSITORY, path));
const lines = (text: string) => text.split("\n").filter(Boolean);

function jsonLines(lang: string, texts: string, field = "text"): Buffer {
  const records = lines(texts).map((text, i) => ({
    [field]: text,
    lang,
    score: 1 - (i % 4) / 20,
    date: `${2022 + (i % 5)}-06-01`,
    meta: { source: "wiki" },
  }));
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

async function tokenizerFiles(folder: string, texts: string[], options: TrainOptions) {
  const files = Object.entries((await train(texts, options)).toFiles());
  return Object.fromEntries(files.map(([name, text]) => [`${folder}/${name}`, text]));
}

const eosToken = "<|endoftext|>";
const FILES = {
  "corpus/en/a.txt": en,
  "corpus/fr/a.txt": fr,
  "corpus/ru/a.txt": ru,
  "corpus/sw/a.txt": sw,
  "held-out/en/a.txt": declaration("sco"),
  "held-out/sw/a.txt": declaration("zdj"),
  "parallel/en.txt": "All people are free, and have the same rights.",
  "parallel/ru.txt": "Все люди свободны и имеют одинаковые права.",
  "parallel/sw.txt": "Watu wote wako huru, na wana haki sawa.",
  "story.txt": en,
  "pairmill_train.py": copy("apps/examples/python/pairmill_train.py"),
  "data/part-0.jsonl.zst": compress(jsonLines("en", en)),
  "data/part-1.jsonl.zst": compress(jsonLines("fr", fr)),
  "dump.jsonl.zst": compress(jsonLines("en", en)),
  "web/a.jsonl": jsonLines("en", en),
  "web/b.jsonl": jsonLines("fr", fr),
  "code/train.ts": copy("packages/core/src/train.ts"),
  "stack/a.parquet": copy("packages/stream/test/tables/fixtures/snappy.parquet"),
  "c4/en/c4-train.00000-of-01024.json.gz": gzipSync(jsonLines("en", en)),
  "RC_2020-01.zst": compress(jsonLines("en", en, "body")),
  "sw.txt.xz": copy("packages/stream/test/formats/fixtures/sw.txt.xz"),
  "reviews.csv": `id,text\n${lines(en)
    .map((text, id) => `${id},"${text}"\n`)
    .join("")}`,
  "wikipedia/20231101.en/train-00000-of-00001.jsonl": jsonLines("en", en),
  "wikipedia/20231101.sw/train-00000-of-00001.jsonl": jsonLines("sw", sw),
  "tinystories/data/train-00000-of-00001.jsonl": jsonLines("en", en),
  "tinystories/data/validation-00000-of-00001.jsonl": jsonLines("fr", fr),
  "recipe.yaml": `nodes:
  - { id: text, op: source, paths: corpus }
  - { id: small, op: train, inputs: text }`,
  ...(await tokenizerFiles("out", [en, fr, ru, sw], { eosToken })),
  ...(await tokenizerFiles("base", [en], { eosToken, pattern: "qwen2", normalize: "nfc" })),
};

/** A project with the sample files, the packages installed, and the command in `.bin`. */
export async function sampleProject(shown: string): Promise<string> {
  const folder = scratchFolder({ ...FILES, ".bin/.keep": "" });
  symlinkSync(join(REPOSITORY, "apps/site/node_modules"), join(folder, "node_modules"));
  symlinkSync(CLI, join(folder, ".bin/pairmill"));
  const forum = new Database(join(folder, "forum.db"));
  forum.exec("CREATE TABLE posts (title TEXT, body TEXT)");
  forum.prepare("INSERT INTO posts VALUES (?, ?)").run("Human rights", en);
  forum.close();
  // Counting takes a moment, so only for a page that reads these files without making them.
  for (const name of ["web", "code"]) {
    if (!shown.includes(` ${name}.counts`) || shown.includes(`-o ${name}.counts`)) continue;
    await countCorpus([join(folder, name)], join(folder, `${name}.counts`));
  }
  return folder;
}
