// SentencePiece treats the start and the end of a document specially, so a cut must not look like either.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { seeded } from "../../../core/test/twin/seeded.ts";
import { twinSentenceWords } from "../../../core/test/twin/sentencepiece.ts";
import { countCorpus, runRecipe } from "../../dist/index.js";
import { scratchFolder } from "../scratch-folder.ts";

const PARTS = [
  ...["a", "word", " ", "  ", "▁", "語", "。", "7", "é", "\u0301", "😀", "\r", "\0"],
  ...["\n", "\n", "\n\n", "<s>", "<0x41>", "<", "[A B]", "@@"],
];
const random = seeded();
const TEXT = `\n${Array.from({ length: 3000 }, () => PARTS[random() % PARTS.length]).join("")}`;
const LINES = TEXT.split("\n");
const WORDS = { sentencepiece: true, added: ["[A▁B]"] };

function expectWordsOf(sentences: string[], file: string, options = WORDS) {
  const counts = new Map<string, number>();
  for (const word of twinSentenceWords(sentences, options)) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const escapes = { n: "\n", r: "\r" };
  const rows = readFileSync(file, "utf8").split("\n").slice(0, -1);
  const counted = rows
    .map((row) => row.split("\t"))
    .map(([word, count]) => [word.replace(/\\(.)/g, (_, char) => escapes[char]), Number(count)]);
  expect(new Map(counted)).toEqual(counts);
}

test.for([
  ["a file", "a.txt", {}, [TEXT]],
  ["lines", "a.txt", { documents: "lines" }, LINES],
  ["lines with no prefix", "a.txt", { documents: "lines", prefixSpace: false }, LINES],
  ["compressed lines", "a.txt.gz", { documents: "lines", threads: 2 }, LINES],
  ["lines that pass a step", "a.txt", { documents: "lines", where: ["$bytes > 0"] }, LINES],
  ["separated texts", "a.txt", { separator: "@@" }, TEXT.split("@@")],
  ["records", "a.jsonl", {}, [TEXT, TEXT]],
])("%s give the twin's words, wherever they are cut", async ([, name, options, sentences]) => {
  const folder = scratchFolder({
    "a.txt": TEXT,
    "a.txt.gz": gzipSync(TEXT),
    "a.jsonl": `${JSON.stringify({ text: TEXT })}\n`.repeat(2),
  });
  const output = join(folder, "a.counts.tsv");
  const all = { ...WORDS, threads: 1, shardSize: 500, chunkSize: 7, ...options };
  await countCorpus([join(folder, name)], output, all);
  expectWordsOf(sentences, output, all);
});

test("records that a recipe splits into lines lose their line ends too", async () => {
  const folder = scratchFolder({ "a.jsonl": JSON.stringify({ text: TEXT }) });
  const output = join(folder, "a.counts.tsv");
  await runRecipe({
    settings: WORDS,
    nodes: [
      { id: "records", op: "source", paths: join(folder, "a.jsonl") },
      { id: "lines", op: "flat-map", inputs: "records", into: "lines" },
      { id: "counts", op: "count", inputs: "lines", output },
    ],
  });
  expectWordsOf(LINES, output);
});
