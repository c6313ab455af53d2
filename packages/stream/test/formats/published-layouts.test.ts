import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { compress } from "zstd-napi";
import { importOptional } from "../../src/storage/optional-dependency.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { fixture, jsonLines, readAll } from "./read-all.ts";

const gz = (...records: unknown[]) => gzipSync(jsonLines(records));
const zst = (...records: unknown[]) => compress(Buffer.from(jsonLines(records)));
const only = (name: string) => ({ [name]: fixture(name) });

test.each([
  [
    "C4",
    { "en/c4-train.00000.json.gz": gz({ text: "a", url: "u" }, { text: "b" }) },
    {},
    ["a", "b"],
  ],
  [
    "SlimPajama and DCLM",
    {
      "chunk1/x.jsonl.zst": zst({ text: "a", meta: {} }),
      "chunk2/x.jsonl.zstd": zst({ text: "b" }),
    },
    {},
    ["a", "b"],
  ],
  [
    "Dolma",
    {
      "documents/a.json.gz": gz({ id: "1", text: "a", source: "s" }),
      "documents/b.json.zst": zst({ id: "2", text: "b", source: "s" }),
      "attributes/quality/a.json.gz": gz({
        id: "1",
        attributes: { q: [[0, 1, 0.5]] },
        source: "s",
      }),
    },
    {},
    ["a", "b"],
  ],
  [
    "RedPajama 2",
    { "en_head.json.gz": gz({ title: "t", raw_content: "a", digest: "d" }) },
    {},
    ["a"],
  ],
  ["OSCAR", { "sw_meta.jsonl.zst": zst({ content: "a", warc_headers: { type: "c" } }) }, {}, ["a"]],
  [
    "CC-100",
    only("sw.txt.xz"),
    { documents: "paragraphs" },
    ["First line.\nSecond line.\n\n", "Another document.\n\n"],
  ],
  [
    "TinyStories as text",
    { "a.txt": "a<|endoftext|>b" },
    { separator: "<|endoftext|>" },
    ["a", "b"],
  ],
  ["TinyStories as JSON", only("TinyStories_all_data.tar.gz"), {}, ["Once.", "Twice."]],
  [
    "OpenWebText",
    only("openwebtext.tar.xz"),
    {},
    ["page 0 a\n", '{"page": "0 b"}\n', "page 1 a\n", '{"page": "1 b"}\n'],
  ],
  ["Reddit, with a 2 GiB window,", only("RC_2020-01.zst"), {}, ["one é", "two\n", "three 😀"]],
])("%s is read as it lies", async (_, files, options, texts) => {
  expect((await readAll(scratchFolder(files), options)).texts).toEqual(texts);
});

test("The Pile's nested fields come with its documents", async () => {
  const record = { text: "a", meta: { pile_set_name: "Github" } };
  const folder = scratchFolder({ "00.jsonl.zst": zst(record) });
  const { documents } = await readAll(folder, { fields: ["meta.pile_set_name"] });
  expect(documents).toEqual([{ text: "a", path: "00.jsonl.zst", place: 0, fields: record }]);
});

test.each([
  ["compressed JSON Lines", zst({ body: "a" }), {}, 'Reading the field "body" of stdin\na\n'],
  ["a zip archive", fixture("mixed.zip"), {}, "three 😀\n"],
  ["CSV", "id,text\n1,a\n", { format: "csv" }, 'Reading the field "text" of stdin\na\n'],
])("stdin may be %s", (_, input, options, output) => {
  const program = `
    import { readDocuments } from "${new URL("../../dist/index.js", import.meta.url)}";
    const options = { ...${JSON.stringify(options)}, onProgress: ({ message }) => console.log(message) };
    for await (const { text } of readDocuments(["-"], options)) console.log(text);`;
  const result = spawnSync(process.execPath, ["--input-type=module", "-e", program], { input });
  expect(`${result.stdout}${result.stderr}`).toContain(output);
});

test("a package that is not installed is named", async () => {
  const name = "a-package-that-is-not-there";
  await expect(importOptional(name, "odd files", () => import(name))).rejects.toMatchObject({
    code: "MISSING_DEPENDENCY",
    hint: expect.stringContaining(`run \`npm install ${name}\``),
  });
});

test("a native package that was never built is told from one that is not installed", async () => {
  const load = async () => createRequire(import.meta.url)("./build/Release/binding.node");
  await expect(importOptional("native", "odd files", load)).rejects.toMatchObject({
    message: expect.stringContaining("is installed but does not load"),
    hint: expect.stringContaining("`npm rebuild native`"),
  });
});
