import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, truncateSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { OffsetList, wordSettings } from "@pairmill/core/internal";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { END } from "../../src/corpus/files/ranges.ts";
import { scanLines } from "../../src/corpus/kernel/find-byte.ts";
import { localStorage } from "../../src/storage/local/local-storage.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { collect, documentsOf, planFile } from "./collect.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const fileOf = (content, options?) =>
  planFile(join(scratchFolder({ "a.txt": content }), "a.txt"), options);
const read = async (content, options?, needs?) =>
  documentsOf(await collect(await fileOf(content, options), options, needs));

describe("documents", () => {
  test.each([
    [{}, "\uFEFFup\r\n\n\0\uFEFFdown", ["up\r\n\n\0\uFEFFdown"]],
    [{ documents: "lines" }, "a\r\n\nb\u2028c\rd", ["a\r\n", "\n", "b\u2028c\rd"]],
    [{ documents: "paragraphs" }, "\na\nb\n\n \r\n c\n", ["\n", "a\nb\n\n \r\n", " c\n"]],
    [{ separator: "--" }, "--a---b----c--", ["a", "-b", "c"]],
    [{ separator: "|", documents: "lines" }, "a\nb|c", ["a\n", "b", "c"]],
  ])("under %j", async (options, text, documents) => {
    expect(await read(text, options)).toEqual(documents);
  });

  test("have their offset in the text as their place, in any encoding", async () => {
    for (const encoding of ["utf8", "utf16le"]) {
      const file = await fileOf(Buffer.from("\uFEFFé|bc|d", encoding));
      const [batch] = await collect(file, { separator: "|" }, { places: true, fields: "all" });
      expect(batch).toMatchObject({ places: [0, 3, 6], records: [{}, {}, {}] });
    }
  });

  test("the kernel finds the line ends that a plain loop finds", () => {
    const runs = fc.array(fc.tuple(fc.constantFrom("\n", "x", "x\n"), fc.nat(9000)));
    const property = fc.property(runs, fc.nat(70), (parts, from) => {
      const text = Buffer.from(parts.map(([part, count]) => part.repeat(count)).join(""));
      const expected = [];
      for (let at = from; at < text.length; at++) if (text[at] === 10) expected.push(at + 1);
      const list = new OffsetList();
      expect(scanLines(text, from, text.length, list)).toBe(expected.length);
      expect(list.view().join()).toBe(expected.join());
    });
    fc.assert(property, { numRuns: 20 });
  });
});

describe("encodings", () => {
  test.each([
    ["latin1", "caf\xe9 \x80\x93", "café €“"],
    ["shift_jis", "\x93\xfa\x96\x7b\n", "日本\n"],
    ["gb18030", "\xd6\xd0\x84\x31\xa4\x37\xce\xc4", "中\uFFFD文"],
    ["utf-16be", "\0h\0i", "hi"],
    ["latin1", "\xef\xbb\xbfcaf\xc3\xa9", "café"],
    [undefined, "\xff\xfeh\0\xfd\xff", "h\uFFFD"],
  ])("%s reads %j", async (encoding, content, text) => {
    for (const chunkBytes of [1, 100]) {
      expect(await read(bytes(content), { encoding }, { chunkBytes })).toEqual([text]);
    }
  });

  test("labels of one encoding make the same settings", () => {
    expect(readSettings({ encoding: "Latin1" })).toEqual(readSettings({ encoding: "cp1252" }));
  });

  test.each([{ encoding: "klingon" }, { separator: "" }, { documents: "pages" }, { format: "x" }])(
    "%j is refused",
    (options) => {
      const error = { code: "INVALID_OPTION", hint: expect.any(String) };
      expect(() => readSettings(options)).toThrow(expect.objectContaining(error));
    },
  );
});

describe("bad bytes", () => {
  const lateFault = bytes(`${"a line\n".repeat(2000)}caf\xe9\nend`);

  test("are reported with file, line and byte from whichever shard meets them", async () => {
    const file = await fileOf(lateFault);
    await expect(collect(file, {}, {}, [[9000, END]])).rejects.toMatchObject({
      code: "INVALID_TEXT",
      message: expect.stringMatching(/a\.txt, line 2,001, byte 14,003: 0xE9 is not valid UTF-8$/),
      hint: expect.stringMatching(/`encoding`.*`onError/),
    });
  });

  test("of another encoding are reported with their line", async () => {
    await expect(read(bytes("\xff\xfea\0\n\0b"))).rejects.toThrow(/line 2: .* UTF-16LE/);
  });

  test("cost their line and end the document under skip", async () => {
    expect(await read(bytes("a\nb\xff\nc"), { onError: "skip" })).toEqual(["a\n", "c"]);
  });

  test("are replaced as TextDecoder replaces them, and counted by line", async () => {
    const content = bytes("a\xf0\x9f\x98 \xed\xa0\x80\nok\n\xf4\x90\xe0\x9f\xf0\x8f\xc3");
    const options = { onError: "replace" };
    const batches = await collect(await fileOf(content, options), options);
    expect(batches).toMatchObject([{ texts: [new TextDecoder().decode(content)], repaired: 2 }]);
  });
});

describe("shards", () => {
  const thirds = [
    [0, 20_000],
    [20_000, 40_000],
    [40_000, END],
  ];

  test("of one long line each get their share", async () => {
    const batches = await collect(await fileOf("word ".repeat(12_000)), {}, {}, thirds);
    expect(batches.map(({ texts }) => texts[0].length)).toEqual([20_004, 20_000, 19_996]);
    expect(batches.map(({ storedBytes }) => storedBytes)).toEqual([20_000, 20_000, 20_000]);
  });

  test("under skip agree about lines that start far before them", async () => {
    const good = `${"word ".repeat(5000)}\n`;
    const options = { onError: "skip" };
    const file = await fileOf(bytes(`${good}\xff${good}end`), options);
    expect(documentsOf(await collect(file, options, {}, thirds))).toEqual([good, "end"]);
  });

  test("with no cut of their own are empty, and read no further", async () => {
    const file = await fileOf("ACGT".repeat(50_000));
    const get = vi.spyOn(localStorage, "get");
    onTestFinished(() => get.mockRestore());
    expect(await collect(file, {}, {}, [thirds[1]])).toMatchObject([{ texts: [] }]);
    expect(get.mock.lastCall?.[2]).toBeLessThanOrEqual(60_000);
  });

  test.each([
    ["one word", "ACGT".repeat(20_000), {}, {}],
    [
      "a regex that runs on RegExp",
      "word ".repeat(20_000),
      {},
      { cutFor: wordSettings({ regex: "(?<=ab)c|\\w+" }) },
    ],
    ["a line that may have to be skipped", "word ".repeat(20_000), { onError: "skip" }, {}],
  ])("refuse a stretch beyond the buffer: %s", async (_, text, options, needs) => {
    const buffer = { bufferBytes: 9000, bufferOption: "bufferSize" };
    await expect(read(text, options, { ...needs, ...buffer })).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
      message: expect.stringContaining("a.txt, byte 0"),
      hint: expect.stringContaining("or raise `bufferSize`"),
    });
  });

  test("need no more buffer than their longest stretch", async () => {
    const text = "a few words\n\n".repeat(3000);
    for (const options of [{}, { onError: "skip" }, { documents: "paragraphs" }]) {
      expect((await read(text, options, { bufferBytes: 64 })).join("")).toBe(text);
    }
  });

  test.each([
    ["grew", (path) => appendFileSync(path, "more")],
    ["shrank", (path) => truncateSync(path, 4)],
  ])("of a file that %s fail", async (how, change) => {
    for (const content of ["some words", Buffer.from("\uFEFFsome words", "utf16le")]) {
      const file = await fileOf(content);
      change(file.location);
      await expect(collect(file)).rejects.toThrow(`a.txt ${how} while it was read`);
    }
  });
});

describe.skipIf(process.platform === "win32")("pipes", () => {
  test("a named pipe is planned before anyone writes to it, and then read", async () => {
    const path = join(scratchFolder(), "pipe");
    execFileSync("mkfifo", [path]);
    const file = await planFile(path);
    expect(file).toMatchObject({ version: "", length: null, size: 0 });
    const text = "héllo wörld\n".repeat(20_000);
    const [batches] = await Promise.all([collect(file), writeFile(path, `\uFEFF${text}`)]);
    expect(documentsOf(batches)).toEqual([text]);
  });

  function readStdin(name, input) {
    const script = `
      import { openCorpus, readCorpus } from "@pairmill/stream/internal";
      const corpus = await openCorpus([process.argv[1]], { documents: "lines" }, {});
      const needs = { cutFor: null, places: false, fields: [], chunkBytes: 999, bufferBytes: 9999 };
      try {
        for await (const { batch } of readCorpus(corpus, needs, {})) {
          process.stdout.write(Buffer.from(batch.bytes));
        }
      } catch (error) {
        console.error(error.message);
      }`;
    const options = { input, encoding: "utf8", cwd: import.meta.dirname };
    return spawnSync(process.execPath, ["--input-type=module", "-e", script, name], options);
  }

  test("stdin is read whole, in the encoding of its byte-order mark", () => {
    const text = "héllo\n".repeat(20_000);
    expect(readStdin("-", Buffer.from(`\uFEFF${text}`, "utf16le")).stdout).toBe(text);
  });

  test("a bad byte in stdin has its line and byte", () => {
    const { stderr } = readStdin("/dev/stdin", bytes(`${"a line\n".repeat(2000)}caf\xe9`));
    expect(stderr).toBe("stdin, line 2,001, byte 14,003: 0xE9 is not valid UTF-8\n");
  });
});
