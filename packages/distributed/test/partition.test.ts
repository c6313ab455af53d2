import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { partitionCorpus } from "@pairmill/distributed";
import { expect, test } from "vitest";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { textsOf } from "../../stream/test/texts-of.ts";

async function partition(
  files: Record<string, string>,
  options: object,
  output = join(scratchFolder(), "parts"),
) {
  const manifest = await partitionCorpus([scratchFolder(files)], output, { parts: 2, ...options });
  const read = (name: string) => readFileSync(join(output, name), "utf8");
  const parts = readdirSync(output)
    .filter((name) => name.startsWith("part-"))
    .map(read);
  return { manifest, parts, read, output };
}

test("documents are dealt in turn across files, and the manifest says so", async () => {
  const { parts, read, output } = await partition(
    { "a.txt": "a\nb\n\nc\u2028\n\n", "b.txt": "d" },
    { documents: "paragraphs" },
  );
  expect(parts).toEqual(['{"text":"a\\nb\\n\\n"}\n{"text":"d"}\n', '{"text":"c\u2028\\n\\n"}\n']);
  expect(read("manifest.json")).toBe(
    readFileSync(new URL("fixtures/manifest.version-1.json", import.meta.url), "utf8"),
  );
  expect(await textsOf(output)).toEqual(["a\nb\n\n", "d", "c\u2028\n\n"]);
});

test("every field is kept, with all the digits of a long integer", async () => {
  const lines = [
    '{"id":12345678901234567891,"content":"x","m":{"a":[1,null]}}\n',
    '{"__proto__":1,"content":"y"}\n',
  ];
  const { parts, manifest } = await partition(
    { "a.jsonl": `${lines.join("")}{"content":null}\n` },
    {},
  );
  expect(parts).toEqual(lines);
  expect(manifest).toMatchObject({ field: "content", documents: 2, skippedDocuments: 1 });
});

test("text that was joined gets a field of its own, beside those that it came from", async () => {
  const chat = '{"messages":[{"content":"a"},{"content":"b"}]}\n';
  const chats = await partition({ "a.jsonl": chat + chat }, {});
  expect(chats.parts[0]).toBe(chat.replace("]}", '],"text":"a\\n\\nb"}'));
  const field = ["title", "text"];
  const posts = await partition({ "a.csv": "title,text\na,b\nc,d\n" }, { field });
  for (const options of [{ field }, { field: posts.manifest.field }]) {
    expect(await textsOf(posts.output, options)).toEqual(["a\n\nb", "c\n\nd"]);
  }
});

test("a table's documents come back from its parts", async () => {
  const table = fileURLToPath(
    new URL("../../stream/test/tables/fixtures/snappy.parquet", import.meta.url),
  );
  const output = scratchFolder();
  const { field } = await partitionCorpus([table], output, { parts: 1 });
  expect(await textsOf(output, { field })).toEqual(await textsOf(table));
});

test("inputs with different fields get one in common, but no value is overwritten", async () => {
  const { parts } = await partition({ "a.txt": "x", "b.jsonl": '{"content":"y"}\n' }, {});
  expect(parts).toEqual(['{"text":"x"}\n', '{"content":"y","text":"y"}\n']);
  const clash = { "a.jsonl": '{"content":"x"}\n', "b.jsonl": '{"text":"y","content":7}\n' };
  await expect(partition(clash, {})).rejects.toThrow("has something else");
});

test("a rank writes just its part, and the same manifest", async () => {
  const files = { "a.txt": Array.from({ length: 20_000 }, (_, i) => `line ${i}\n`).join("") };
  const options = { parts: 3, documents: "lines", sample: 0.9 };
  const [all, one] = [
    await partition(files, options),
    await partition(files, { ...options, rank: 1 }),
  ];
  expect(one.parts).toEqual([all.parts[1]]);
  expect(one.read("manifest.json")).toBe(all.read("manifest.json"));
});

test("one document, a bad record and another partition's folder leave nothing written", async () => {
  const output = join(scratchFolder(), "parts");
  await expect(partition({ "a.txt": "a\nb\n" }, {}, output)).rejects.toMatchObject({
    hint: expect.stringContaining("`documents"),
  });
  const bad = `${'{"text":"some words"}\n'.repeat(50_000)}{oops}\n`;
  await expect(partition({ "a.jsonl": bad }, {}, output)).rejects.toThrow("not valid JSON");
  expect(existsSync(output) ? readdirSync(output) : []).toEqual([]);

  const files = { "a.txt": "a", "b.txt": "b" };
  await partition(files, {}, output);
  await expect(partition(files, { parts: 3 }, output)).rejects.toThrow(
    "holds a partition into 2 parts",
  );
});

test("a part that cannot be written is an error", async () => {
  const output = scratchFolder();
  mkdirSync(join(output, "part-00001-of-00002.jsonl"));
  await expect(partition({ "a.txt": "a", "b.txt": "b" }, {}, output)).rejects.toMatchObject({
    code: "WRITE_FAILED",
  });
  expect(readdirSync(output)).not.toContain("manifest.json");
});

test("a partition of a later version is refused as such", async () => {
  const { output, read } = await partition({ "a.txt": "a", "b.txt": "b" }, {});
  writeFileSync(
    join(output, "manifest.json"),
    read("manifest.json").replace('"version": 1', '"version": 2'),
  );
  await expect(textsOf(output)).rejects.toThrow("manifest.json describes a partition of version 2");
});

test("the hint for a record over the limit names no flag that partition lacks", async () => {
  const start = `${'{"text":"a"}\n'.repeat(20_000)}{"text":"`;
  const file = join(scratchFolder({ "a.jsonl": start }), "a.jsonl");
  truncateSync(file, 2 ** 28 + 2 ** 20);
  await expect(partitionCorpus([file], scratchFolder(), { parts: 2 })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    hint: expect.not.stringContaining("`memory"),
  });
});
