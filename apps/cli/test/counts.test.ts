import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { run, runJson, scratchFolder, tokenizerText, transcript } from "./pairmill.ts";

const FILES = { "a.txt": "red rod red\n", "b.txt": "red road\x1b\n" };

test("counts that are merged train as their text does, and each kind can be inspected", async () => {
  const folder = scratchFolder(FILES);
  const transcripts: string[] = [];
  for (const line of [
    "count a.txt -o a.counts --pattern gpt2 --no-checkpoint",
    "count b.txt -o b.counts.tsv --pattern gpt2 --no-checkpoint",
    "merge a.counts b.counts.tsv -o all.counts",
    "merge all.counts --top 2 -o top.counts.tsv",
    "train all.counts -o out --vocab-size 260 --no-checkpoint",
    "inspect a.counts",
    "inspect b.counts.tsv",
    "inspect out",
    "inspect nothing",
    "merge a.counts all.counts -o twice.counts",
  ]) {
    transcripts.push(`$ pairmill ${line}\n${transcript(await run(folder, line))}`);
  }
  expect(transcripts.join("\n\n").replace(/size +\d{3} B/, "size …")).toMatchSnapshot();
  expect(readFileSync(join(folder, "top.counts.tsv"), "utf8")).toBe("\\n\t2\nred\t2\n");
  const expected = await train(Object.values(FILES), { pattern: "gpt2", vocabSize: 260 });
  expect(tokenizerText(folder)).toBe(expected.toFiles()["tokenizer.json"]);
  expect(existsSync(join(folder, ".pairmill"))).toBe(false);
});

test("a run names its checkpoint, and inspect says what it holds and whether it fits", async () => {
  const folder = scratchFolder(FILES);
  const { stdout } = await run(
    folder,
    "train a.txt b.txt -o out --vocab-size 259 --eos-token <|end|>",
  );
  expect(stdout).toMatch(/\nCheckpoint in \.pairmill: [\d.]+ k?B\n$/);
  const shown = transcript(await run(folder, "inspect .pairmill --pattern gpt2"));
  expect(shown.replace(/(size|saved) {2,}.*/g, "$1 …")).toMatchSnapshot();
  expect(await runJson(folder, "inspect .pairmill --eos-token <|end|>")).toMatchObject({
    kind: "checkpoint",
    counts: [{ documents: 2, bytes: 22 }],
    tokenizers: [{ merges: 2, vocabSize: 259, isFinished: true }],
    fit: { fits: true, reasons: [] },
  });
});

test("a run goes on without the default checkpoint, but not without one that was named", async () => {
  const folder = scratchFolder({ ...FILES, ".pairmill": "in the way" });
  const line = "count a.txt -o a.counts";
  expect(transcript(await run(folder, line))).toMatchSnapshot();
  expect(transcript(await run(folder, `${line} --checkpoint .pairmill`))).toMatchSnapshot();
  expect(transcript(await run(folder, `${line} --checkpoint x --no-checkpoint`))).toMatchSnapshot();
});
