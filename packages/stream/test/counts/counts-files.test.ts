import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { countCorpus, inspectPath, mergeCounts, trainCorpus } from "../../dist/index.js";
import { openCounts, readBlocks, readCountsInfo } from "../../src/engine/counts/counts-file.ts";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";

function workspace(files) {
  const folder = scratchFolder(files);
  const at = (name) => join(folder, name);
  return {
    at,
    read: (name) => readFileSync(at(name), "utf8"),
    count: (inputs, output, options) => countCorpus(inputs.map(at), at(output), options),
    merge: (inputs, output, options) => mergeCounts(inputs.map(at), at(output), options),
    train: async (inputs, options) =>
      (await trainCorpus(inputs.map(at), { vocabSize: 400, ...options })).tokenizer,
  };
}

describe("counts files", () => {
  it("train to the tokenizer of their text, in either form, merged or mixed with text", async () => {
    const { count, merge, train } = workspace({
      "a.txt": madeUpText(200, 1),
      "b.txt": madeUpText(200, 2),
    });
    const words = { pattern: "gpt2", specials: ["<|x|>"] };
    const expected = (await train(["a.txt", "b.txt"], words)).toFiles();
    await count(["a.txt"], "a.counts", words);
    await count(["b.txt"], "b.counts.tsv", words);
    await merge(["a.counts", "b.counts.tsv"], "all.counts");
    for (const inputs of [["all.counts"], ["a.counts", "b.counts.tsv"], ["a.counts", "b.txt"]]) {
      expect((await train(inputs)).toFiles()).toEqual(expected);
    }
  });

  it("escape tabs, line ends and backslashes as text, and come back the same", async () => {
    const { count, merge, read } = workspace({ "a.txt": "x\ufeff\t\\n\r\n\0" });
    await count(["a.txt"], "a.counts.tsv", { regex: "[^x]" });
    expect(read("a.counts.tsv")).toBe(
      "\0\t1\n\\t\t1\n\\n\t1\n\\r\t1\n\\\\\t1\nn\t1\nx\t1\n\ufeff\t1\n",
    );
    await merge(["a.counts.tsv"], "b.counts.tsv");
    expect(read("b.counts.tsv")).toBe(read("a.counts.tsv"));
  });

  it("take a word-tab-count file made elsewhere, with counts beyond 32 bits", async () => {
    const tsv = `\ufeffword\tcount\r\nzz\t${2 ** 31}\r\n\r\nqq\t${2 ** 32 + 1}\r\nab\t9\r\nzz\t5`;
    const { merge, train, read } = workspace({ "a.counts.tsv": tsv });
    await merge(["a.counts.tsv"], "a.counts");
    expect((await train(["a.counts"])).toJSON().model.merges.map((pair) => pair.join(""))).toEqual([
      "qq",
      "zz",
      "ab",
    ]);
    await merge(["a.counts"], "top.counts.tsv", { top: 2 });
    expect(read("top.counts.tsv")).toBe(`qq\t${2 ** 32 + 1}\nzz\t${2 ** 31 + 5}\n`);
  });

  it.each([
    ["a\t1\nb 2\n", "line 2: no tab"],
    ["a\t1\nb\t1.5\n", 'line 2: "1.5" is not a count'],
    ["a\tNaN\nb\t1\n", 'line 1: "NaN" is not a count'],
    ["\t\ta\t1\nrun\tVERB\t2\n", "line 2: more than two columns"],
    ["a\t1\rb\t2\r", "line 1: lines end in \\r alone"],
    ["a\t9007199254740993\n", "line 1"],
    [Buffer.of(0x61, 0xff, 0x09, 0x31), "line 1: not UTF-8"],
  ])("name the bad line of %j", async (content, message) => {
    await expect(workspace({ "a.counts.tsv": content }).train(["a.counts.tsv"])).rejects.toThrow(
      message,
    );
  });

  it("are not added to themselves as text, which would double every count", async () => {
    const { merge, read } = workspace({ "a.counts.tsv": "w\t1\n", "all.counts.tsv": "w\t1\n" });
    await expect(merge(["a.counts.tsv", "all.counts.tsv"], "all.counts.tsv")).rejects.toThrow(
      "both an input and the output",
    );
    expect(read("all.counts.tsv")).toBe("w\t1\n");
  });

  it("merge as a tree when there are many", async () => {
    const names = Array.from({ length: 120 }, (_, i) => `${i}.counts.tsv`);
    const { merge, read } = workspace(
      Object.fromEntries(names.map((name, i) => [name, `all\t${i}\nw${i % 2}\t1\n`])),
    );
    await merge(names, "sum.counts.tsv");
    expect(read("sum.counts.tsv")).toBe(`all\t${(119 * 120) / 2}\nw0\t60\nw1\t60\n`);
  });

  it("are refused, by name, when their settings differ", async () => {
    const { count, merge, train } = workspace({ "a.txt": "one", "b.txt": "two" });
    await count(["a.txt"], "a.counts");
    await count(["b.txt"], "b.counts", { pattern: "gpt2" });
    await expect(merge(["a.counts", "b.counts"], "c.counts")).rejects.toThrow(
      /a\.counts and .*b\.counts .*`pattern` "gpt2", not "o200k"/,
    );
    await expect(train(["a.counts"], { normalize: "nfc" })).rejects.toMatchObject({
      code: "MISMATCH",
    });
  });

  it("are refused, by name, when they cover the same text", async () => {
    const { count, merge, train } = workspace({
      "data/x/a.txt": "one",
      "data/b.txt": "two",
      "other/a.txt": "six",
    });
    await count(["data"], "all.counts");
    await count(["data/x/a.txt"], "a.counts");
    await count(["other/a.txt"], "other.counts");
    await expect(merge(["all.counts", "a.counts"], "c.counts")).rejects.toThrow(
      /all\.counts and .*a\.counts both cover/,
    );
    await expect(train(["all.counts", "data/b.txt"])).rejects.toMatchObject({ code: "MISMATCH" });
    expect((await merge(["a.counts", "other.counts"], "c.counts")).words).toBe(2);
  });

  it("show damage to any byte, and any truncation", async () => {
    const { count, at } = workspace({ "a.txt": "one two" });
    await count(["a.txt"], "a.counts");
    const whole = readFileSync(at("a.counts"));
    for (let i = 0; i < whole.length; i++) {
      for (const broken of [whole.subarray(0, i), whole.with(i, whole[i] ^ 1)]) {
        writeFileSync(at("b.counts"), broken);
        const readAll = async () => {
          for await (const _ of readBlocks(
            await openCounts({ location: at("b.counts"), size: broken.length }),
          ));
        };
        await expect(readAll()).rejects.toMatchObject({
          code: expect.stringMatching(/CORRUPT_FILE|UNSUPPORTED/),
        });
      }
    }
  });

  it("of a later version are refused as such, whatever follows their head", async () => {
    const head = Buffer.from("\x89PMCNT\r\n\x03\0\0\0", "latin1");
    await expect(workspace({ "a.counts": head }).train(["a.counts"])).rejects.toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringContaining("a.counts is a counts file of version 3"),
    });
  });

  it("in the text form of the first release still open", async () => {
    const fixture = join(import.meta.dirname, "fixtures/version-1.counts.tsv");
    const { at, read } = workspace({});
    await mergeCounts([fixture], at("a.counts"));
    await mergeCounts([at("a.counts")], at("a.counts.tsv"));
    expect(read("a.counts.tsv")).toBe(readFileSync(fixture, "utf8"));
    expect(await inspectPath(fixture)).toMatchObject({
      commonest: [
        { word: "é", count: 2 ** 40 },
        { word: "\\n", count: 3 },
        { word: "\t\r\n", count: 2 },
        { word: " be", count: 1 },
      ],
    });
  });

  it("of version 1 still open", async () => {
    const fixture = join(import.meta.dirname, "fixtures/version-1.counts");
    const { at, read } = workspace({});
    await mergeCounts([fixture], at("a.counts.tsv"));
    expect(read("a.counts.tsv")).toBe("\\n\t1\n be\t2\n not\t1\n or\t1\n to\t1\nto\t1\n");
    expect(await readCountsInfo(fixture)).toMatchObject({
      words: { pattern: "o200k" },
      covers: [{ path: "hamlet.txt", size: 19 }],
      totals: { documents: 1, words: 7 },
    });
  });
});
