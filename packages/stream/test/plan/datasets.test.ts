import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { inspectPath } from "../../src/inspect-path.ts";
import { unpackedPlan } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";

function folderOf(paths: string, others: Record<string, string> = {}): string {
  const files = paths.split(" ").map((path) => [path, `{"text":"${path}"}\n`]);
  return scratchFolder({ ...Object.fromEntries(files), ...others });
}

async function chosen(folder: string, options = {}, inputs = ["."]) {
  const { files } = await unpackedPlan(
    inputs.map((input) => join(folder, input)),
    readSettings(options),
  );
  return files.map((file) => relative(folder, file.location)).join(" ");
}

const CARD = `\uFEFF---
license: mit
configs:
- config_name: no
  data_files:
  - split: train
    path: [./no/a*.jsonl, "no/b/**"]
  - split: dev
    path: no/c.jsonl

- config_name: 1.10
  data_dir: v1
- config_name: absent
  data_files: absent/*
tags: [a
---
# A card`.replaceAll("\n", "\r\n");
const FILES = "no/a1.jsonl no/b/x/y.jsonl no/c.jsonl v1/train.jsonl v1/test.jsonl load.py";

test("a card's configs name the subsets, their splits and their files", async () => {
  const folder = folderOf(FILES, { "README.md": CARD });
  await expect(chosen(folder)).rejects.toThrow("subsets here: no, 1.10");
  await expect(chosen(folder, { subset: "absent" })).rejects.toThrow(
    'no files of a subset "absent"',
  );
  await expect(chosen(folder, { subset: "no", split: "test" })).rejects.toThrow("here: train, dev");
  expect(await chosen(folder, { subset: "no" })).toBe("no/a1.jsonl no/b/x/y.jsonl");
  expect(await chosen(folder, { subset: "no", split: "validation" })).toBe("no/c.jsonl");
  const { notes } = await unpackedPlan([folder], readSettings({ subset: "1.10" }));
  expect(
    notes
      .map(({ message }) => message)
      .join("\n")
      .replaceAll(`${folder}/`, "")
      .replace(folder, "."),
  ).toMatchInlineSnapshot(`
    "Reading the split "train" of the subset "1.10" of .
    Reading the field "text" of v1/train.jsonl
    Left out 2 cards or metadata files: README.md, load.py
    Left out 4 files outside the chosen subset and split: no/a1.jsonl, no/b/x/y.jsonl, no/c.jsonl, …"
  `);
});

test("the default subset is the one so marked, or the only one that was downloaded", async () => {
  const marked = CARD.replace("data_dir", "default: true\r\n  data_dir");
  expect(await chosen(folderOf(FILES, { "README.md": marked }))).toBe("v1/train.jsonl");
  expect(await chosen(folderOf("no/a.jsonl", { "README.md": marked }))).toBe("no/a.jsonl");
});

test.each([
  ["d/train-00000-of-00001.jsonl d/extra-00000-of-00001.jsonl", {}, "d/train-00000-of-00001.jsonl"],
  ["README.md train/test.jsonl val/1.jsonl", {}, "train/test.jsonl"],
  ["train/1.jsonl val/1.jsonl", { split: "validation" }, "val/1.jsonl"],
  ["README.md Stories-train.txt Stories-valid.txt", {}, "Stories-train.txt"],
  ["data/c/1.jsonl data/go/1.jsonl", { subset: "go" }, "data/go/1.jsonl"],
  ["en/train.jsonl en/test.jsonl fr/test.jsonl", { subset: "en", split: "test" }, "en/test.jsonl"],
  ["LICENSE _SUCCESS a.jsonl notes.md dataset_infos.json", {}, "a.jsonl notes.md"],
])("without a card, names tell what to read of %s", async (paths, options, expected) => {
  expect(await chosen(folderOf(paths), options)).toBe(expected);
});

test.each([
  "README.md src/train.py test/test_train.py",
  "a.txt b.txt c.txt test.txt train.txt",
  "constraints.jsonl latest.jsonl",
  "dev.jsonl test.jsonl",
])("%s is not a dataset, and nothing of it is left out", async (paths) => {
  expect(await chosen(folderOf(paths))).toBe(paths);
});

test("patterns choose their own splits, but never a card", async () => {
  const folder = folderOf("test.jsonl train.jsonl", { "README.md": CARD });
  expect(await chosen(folder, {}, ["*"])).toBe("test.jsonl train.jsonl");
  expect(await chosen(folder, {}, ["README.md", "test.jsonl"])).toBe("test.jsonl");
  expect(await chosen(folder, { split: "test" }, ["*.jsonl"])).toBe("test.jsonl");
  await expect(chosen(folder, { split: "test" }, ["train.jsonl"])).rejects.toThrow("`split`");
});

test("a saved dataset is the files that its state lists, wherever it lies", async () => {
  const state = (filename: string) => JSON.stringify({ _data_files: [{ filename }], _split: null });
  const folder = folderOf("d/train/1.jsonl d/train/cache.jsonl d/more/1.jsonl", {
    "d/dataset_dict.json": '{"splits": ["train", "more", "lost"]}',
    "d/train/state.json": state("1.jsonl"),
    "d/more/state.json": state("1.jsonl"),
    "d/more/dataset_info.json": "{}",
    "e/state.json": state("gone.arrow"),
    "e/dataset_info.json": "{}",
  });
  expect(await chosen(folder, {}, ["d"])).toBe("d/train/1.jsonl");
  expect(await chosen(folder, { subset: "d", split: "more" })).toBe("d/more/1.jsonl");
  expect(await chosen(folder, {}, ["d/more"])).toBe("d/more/1.jsonl");
  await expect(chosen(folder)).rejects.toThrow("gone.arrow is listed in state.json, but missing");
});

test("Dolma's attributes are left out, and a Git LFS pointer is no corpus", async () => {
  const attributes = '{"id":"1","source":"web","attributes":{"score":[[0,5,0.9]]}}\n';
  const folder = folderOf("documents/a.jsonl", { "attributes/q/a.jsonl": attributes });
  expect(await chosen(folder)).toBe("documents/a.jsonl");
  const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
  await expect(chosen(scratchFolder({ "a.txt": pointer }))).rejects.toThrow("Git LFS pointer");
});

test("inspecting shows the subsets to choose from, and then files and documents", async () => {
  const folder = folderOf(FILES, { "README.md": CARD });
  expect(await inspectPath(folder)).toMatchObject({
    splits: ["no train", "no dev", "1.10 test", "1.10 train"].map((names) => {
      const [subset, split] = names.split(" ");
      return { subset, split };
    }),
    problems: [{ hint: "pass `subset` with one of them" }],
  });
  expect(await inspectPath(folder, { subset: "no", maxFiles: 1 })).toMatchObject({
    fileCount: 2,
    files: [{ format: "jsonl", field: "text", tables: [{ columns: [{ name: "text" }] }] }],
    documents: [{ text: "no/a1.jsonl" }],
    problems: [],
  });
});

test("inspecting lists the columns also when the text field is ambiguous", async () => {
  const folder = scratchFolder({
    "a.jsonl": '{"question":"q","answer":"a","n":1}\n',
    "b.parquet": readFileSync(join(import.meta.dirname, "../tables/fixtures/no-content.parquet")),
  });
  const { files, problems } = await inspectPath(folder);
  expect(files).toMatchObject([
    { format: "jsonl", tables: [{ columns: [{ name: "question" }, {}, { holdsText: false }] }] },
    { format: "parquet", tables: [{ rows: 1, columns: { length: 4 } }] },
  ]);
  expect(problems.map((problem) => problem.code)).toEqual(["UNKNOWN_FIELD", "UNKNOWN_FIELD"]);
});
