import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { END } from "../../src/corpus/files/ranges.ts";
import { unpackedPlan } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";

const COUNTS = Buffer.from("\x89PMCNT\r\n\x01\0\0\0", "latin1");
const textFiles = (...paths) => Object.fromEntries(paths.map((path) => [path, "text"]));
const pathsOf = ({ files }) => files.map(({ path }) => path);

function plan(folder, inputs, { read = {}, ...options } = {}) {
  const locations = inputs.map((input) => (input === "-" ? input : join(folder, input)));
  return unpackedPlan(locations, readSettings(read), options);
}

describe("files", () => {
  const TREE = textFiles("b.txt", "B.md", "a/z.txt", "a/é 1.txt", "a/x/y.txt", "c (1)/[d].txt");

  test.each([
    [["."], ["B.md", "a/x/y.txt", "a/z.txt", "a/é 1.txt", "b.txt", "c (1)/[d].txt"]],
    [["a/z.txt"], ["z.txt"]],
    [["c (1)/[d].txt"], ["[d].txt"]],
    [
      ["b.txt", "-", "a/x"],
      ["b.txt", "-", "a/x/y.txt"],
    ],
    [["*.txt"], ["b.txt"]],
    [["[!b].*"], ["B.md"]],
    [["**/[by].txt"], ["a/x/y.txt", "b.txt"]],
    [["a/*"], ["x/y.txt", "z.txt", "é 1.txt"]],
    [["*/x/*.txt"], ["a/x/y.txt"]],
    [["* (1)/*"], ["c (1)/[d].txt"]],
    [["{a/x/y,b}.txt"], ["a/x/y.txt", "b.txt"]],
  ])("%j gives %j", async (inputs, paths) => {
    expect(pathsOf(await plan(scratchFolder(TREE), inputs))).toEqual(paths);
  });

  test("a walk leaves out what is not corpus, and says so", async () => {
    const folder = scratchFolder({
      ...textFiles("a.txt", ".git/config", ".hidden", "out/tokenizer.json", "old.counts.tsv"),
      "empty.txt": "",
      renamed: COUNTS,
    });
    symlinkSync("nowhere", join(folder, "broken"));
    symlinkSync(".", join(folder, "loop"));
    const result = await plan(folder, ["."], { exclude: [join(folder, "out")] });
    expect(pathsOf(result)).toEqual(["a.txt"]);
    expect(result.notes.map(({ message }) => message.replaceAll(`${folder}/`, ""))).toEqual([
      "Left out 2 hidden files or folders: .git, .hidden",
      "Left out 2 counts files: old.counts.tsv, renamed",
      "Left out 1 output of this run: out",
      "Left out 1 empty file: empty.txt",
      "Left out 1 broken link: broken",
      "Left out 1 link that leads in a circle: loop",
    ]);
  });

  test("a hidden file is read when it is named, and a glob leaves out the output", async () => {
    const folder = scratchFolder(textFiles(".a", ".d/b.txt", ".e/c.txt", "f.txt", "out/g.txt"));
    const exclude = [join(folder, "out")];
    const result = await plan(folder, [".a", ".d", "**/*.txt"], { exclude });
    expect(pathsOf(result)).toEqual([".a", ".d/b.txt", "f.txt"]);
  });

  test("the output is left out when a link leads to it", async () => {
    const folder = scratchFolder(textFiles("data/a.txt", "data/out/tokenizer.txt"));
    symlinkSync("data", join(folder, "link"));
    const result = await plan(folder, ["link"], { exclude: [join(folder, "data/out")] });
    expect(pathsOf(result)).toEqual(["a.txt"]);
  });

  test("a file is read once, however it is named", async () => {
    const folder = scratchFolder(textFiles("data/a.txt"));
    symlinkSync("data", join(folder, "link"));
    const result = await plan(folder, ["data", "data/a.txt", "link", "-", "-"]);
    expect(pathsOf(result)).toEqual(["a.txt", "-"]);
    expect(result.notes).toMatchObject([{ message: expect.stringContaining("3 repeats") }]);
  });

  test("counts files that are named or matched have no shards", async () => {
    const folder = scratchFolder({ "a.counts": COUNTS, "b.counts.tsv": "w\t1\n", c: COUNTS });
    for (const result of [
      await plan(folder, ["*.counts*", "c"]),
      await plan(folder, ["."], { read: { format: "counts" } }),
    ]) {
      expect(result.files.map(({ format }) => format)).toEqual(["counts", "counts", "counts"]);
      expect(result.shards).toEqual([]);
    }
  });
});

test("shards tile each file, and one that cannot be seeked is a single shard", async () => {
  const folder = scratchFolder({ a: "x".repeat(25), b: Buffer.from("\uFEFFsome text", "utf16le") });
  const result = await plan(folder, ["."], { shardSize: 10 });
  expect(result.shards).toEqual([
    { file: 0, range: [0, 10], bytes: 10 },
    { file: 0, range: [10, 20], bytes: 10 },
    { file: 0, range: [20, END], bytes: 5 },
    { file: 1, range: [0, END], bytes: 20 },
  ]);
  expect(JSON.parse(JSON.stringify(result.files))).toStrictEqual(result.files);
});

describe("before any long work", () => {
  const FILES = {
    "empty.txt": "",
    "mark.txt": "\uFEFF",
    "saved/a.counts": COUNTS,
    "packed.bin": gzipSync(Array.from({ length: 9000 }, (_, i) => i * i).join()).subarray(10),
    "latin.txt": Buffer.from("one\ncaf\xe9 noir", "latin1"),
    "little.txt": Buffer.from("plain words", "utf16le"),
    "big.txt": Buffer.from("раз и два и три и раз", "utf16le").swap16(),
    "wide.txt": Buffer.from("\xff\xfe\0\0a\0\0\0", "latin1"),
  };

  test.each([
    ["missing.txt", "INPUT_NOT_FOUND", "missing.txt does not exist", "check the path"],
    ["*.none", "INPUT_NOT_FOUND", "no file matches", "pattern"],
    ["empty.txt", "EMPTY_INPUT", "empty.txt is empty", "leave it out"],
    ["mark.txt", "EMPTY_INPUT", "mark.txt is empty", "leave it out"],
    ["bare", "EMPTY_INPUT", "bare holds no text", "check the path"],
    ["saved", "EMPTY_INPUT", "Left out 1 counts file", "*.counts"],
    ["packed.bin", "INVALID_TEXT", "packed.bin is binary", '`format: "text"`'],
    ["latin.txt", "INVALID_TEXT", "latin.txt, line 2, byte 7", "`encoding`"],
    ["little.txt", "INVALID_TEXT", "UTF-16 without a byte-order mark", '`encoding: "utf-16le"`'],
    ["big.txt", "INVALID_TEXT", "UTF-16 without a byte-order mark", '`encoding: "utf-16be"`'],
    ["wide.txt", "UNSUPPORTED", "UTF-32", "iconv"],
  ])("%s is refused as %s", async (input, code, message, hint) => {
    const folder = scratchFolder(FILES);
    mkdirSync(join(folder, "bare"));
    await expect(plan(folder, [input])).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    });
  });

  test.each([
    ["packed.bin", { format: "text", onError: "replace" }],
    ["little.txt", { encoding: "utf-8" }],
    ["latin.txt", { encoding: "windows-1252" }],
  ])("%s is accepted with the hint's %j", async (input, read) => {
    expect(pathsOf(await plan(scratchFolder(FILES), [input], { read }))).toEqual([input]);
  });

  test("NUL, or a character across the end of the head, is no cause for alarm", async () => {
    const folder = scratchFolder({
      a: "a\0b ".repeat(500),
      b: "\0".repeat(99),
      c: "中".repeat(2000),
    });
    expect(pathsOf(await plan(folder, ["."]))).toEqual(["a", "b", "c"]);
  });

  test("a signal stops the planning", async () => {
    const signal = AbortSignal.abort(new Error("stopped"));
    await expect(plan(scratchFolder(FILES), ["."], { signal })).rejects.toThrow("stopped");
  });
});
