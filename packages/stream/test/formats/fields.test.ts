import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import { inspectPath, runRecipe, trainCorpus } from "@pairmill/stream";
import fc from "fast-check";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { END, type Range } from "../../src/corpus/files/ranges.ts";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { failure, jsonLines, readAll, saved, textsOf } from "./read-all.ts";

const fixture = (name: string) => join(import.meta.dirname, "../tables/fixtures/lists", name);
const LINES = readFileSync(fixture("chats.jsonl"), "utf8");
const CHATS = LINES.trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
const TEXTS_AT = {
  model: (chat) => [chat.model],
  "messages[].role": (chat) => chat.messages?.map((turn) => turn?.role),
  "messages[].content": (chat) => chat.messages?.map((turn) => turn?.content),
  "doc.pages[][]": (chat) => chat.doc?.pages.flat(),
};

function textOf(chat: unknown, fields = ["messages[].content"], separator = "\n\n"): string {
  const texts = fields.flatMap((name) => TEXTS_AT[name](chat));
  return texts.filter(Boolean).join(separator);
}

const DOCUMENTS = CHATS.map((chat) => textOf(chat)).filter(Boolean);

describe.each([
  ...[
    "chats.jsonl",
    "plain.parquet",
    "v2.parquet",
    "deltas.parquet",
    "plain.arrow",
    "large-lz4.arrow",
  ].map((name) => [name, () => fixture(name)] as const),
  ["chats.json.gz", () => saved("chats.json.gz", gzipSync(JSON.stringify(CHATS, null, 1)))],
])("%s", (_, pathOf) => {
  test("gives the texts of any fields in their order, whatever the ranges", async () => {
    const path = pathOf();
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...Object.keys(TEXTS_AT)), { minLength: 1, maxLength: 3 }),
      fc.constantFrom("", "\n", " <|a long separator|> "),
      fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { maxLength: 5 }),
      fc.integer({ min: 1, max: 400 }),
      fc.constantFrom([], "all"),
      async (field, fieldSeparator, cuts, chunkBytes, fields) => {
        const options = { field, fieldSeparator };
        const bounds = [0, ...cuts.sort((a, b) => a - b), END];
        const ranges = bounds.slice(1).map((end, i): Range => [bounds[i], end]);
        const file = await planFile(path, options);
        const batches = await collect(file, options, { chunkBytes, fields, cutFor: null }, ranges);
        const kept = CHATS.filter((chat) => textOf(chat, field));
        expect(documentsOf(batches)).toEqual(kept.map((c) => textOf(c, field, fieldSeparator)));
        expect(batches.reduce((sum, b) => sum + b.skipped, 0)).toBe(CHATS.length - kept.length);
        if (fields === "all") expect(batches.flatMap((batch) => batch.records)).toEqual(kept);
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });

  test("is detected as a chat, and trains the tokenizer of its turns", async () => {
    const { tokenizer } = await trainCorpus([pathOf()], { vocabSize: 290, shardSize: 500 });
    const expected = await train(DOCUMENTS, { vocabSize: 290 });
    expect(JSON.stringify(tokenizer)).toBe(JSON.stringify(expected));
    expect(await inspectPath(pathOf())).toMatchObject({ files: [{ field: "messages[].content" }] });
  });

  test("names the texts inside a list that is asked for as text", async () => {
    await expect(planFile(pathOf(), { field: "messages" })).rejects.toMatchObject({
      ...failure("UNKNOWN_FIELD", 'the field "messages" is not text'),
      hint: 'pass `field: "messages[].content"`',
    });
  });
});

test("what a null list or struct holds in Arrow is not read", async () => {
  const options = { field: ["messages[].content", "pair[]"], fieldSeparator: " " };
  expect((await readAll(fixture("hidden.arrow"), options)).texts).toEqual(["a d e", "b c f"]);
});

test.each(["chats.jsonl", "plain.parquet", "plain.arrow"])(
  "a recipe's module gets the joined text of %s, and the lists that it asks for",
  async (name) => {
    const folder = scratchFolder({
      "turns.mjs": "export default ({ text, fields }) => fields.messages?.length + text;",
    });
    const [module, output] = [join(folder, "turns.mjs"), join(folder, "out.jsonl")];
    const field = ["messages[].content", "model"];
    await runRecipe({
      version: 1,
      nodes: [
        { id: "chats", op: "source", paths: fixture(name), field },
        { id: "turns", op: "module", inputs: "chats", module, fields: "messages[].role" },
        { id: "out", op: "write", inputs: "turns", output },
      ],
    });
    const written = readFileSync(output, "utf8").trimEnd().split("\n");
    const kept = CHATS.filter((chat) => textOf(chat, field));
    expect(written.map((line) => JSON.parse(line))).toEqual(
      kept.map((chat) => ({ doc: chat.doc, text: chat.messages?.length + textOf(chat, field) })),
    );
  },
);

describe("in JSON", () => {
  const parts = [{ type: "image" }, { type: "text", text: "b" }];
  test.each([
    [{ id: "1", model: "m", conversations: [{ from: "human", value: "a" }, { value: "b" }] }],
    [{ prompt: "a", conversation: [{ content: "a" }, { content: null }, { content: "b" }] }],
    [{ messages: [{ content: "a" }, { content: parts }] }],
    [{ messages: [{ content: [{ text: "a" }] }, { content: "b" }] }],
    [{ text: "a\n\nb", messages: [{ content: "no" }] }],
  ])("the text of %j is detected", async (record) => {
    expect(await textsOf("a.jsonl", jsonLines([record]))).toEqual(["a\n\nb"]);
    expect(await textsOf("a.json", JSON.stringify([record]))).toEqual(["a\n\nb"]);
  });

  test("a turn's content may be named without its parts", async () => {
    const content = jsonLines([{ messages: [{ content: parts }] }]);
    expect(await textsOf("a.jsonl", content, { field: "messages[].content" })).toEqual(["b"]);
  });

  test.each([
    [{ id: 1, title: "t", paragraphs: ["a"] }, 'id, title, "paragraphs[]"'],
    [{ body: "t", messages: [{ content: "a" }] }, 'body, "messages[].content"'],
    [{ content: "t", text: ["a"] }, 'content, "text[]"'],
    [{ version: "1", data: [{ text: "a" }] }, 'version, "data[].text"'],
  ])("%j is refused, with its fields", async (record, fields) => {
    await expect(planFile(saved("a.jsonl", jsonLines([record])))).rejects.toThrow(
      `cannot tell which field is the text\n  fields here: ${fields}`,
    );
  });

  test.each([
    ["b", 'the field "messages" is a string, not a list'],
    [["b"], 'the field "messages\\[\\]" is a string, not an object'],
    [[{ content: "b" }, { content: 7 }], "the text is a number"],
  ])("messages of %j make a bad record", async (messages, problem) => {
    const content = jsonLines([{ messages: [{ content: "a" }] }, { messages }]);
    await expect(textsOf("a.jsonl", content)).rejects.toMatchObject(
      failure("INVALID_RECORD", `line 2: ${problem}`),
    );
    expect(await textsOf("a.jsonl", content, { onError: "skip" })).toEqual(["a"]);
  });

  test("a field may be null, or its list empty, in a whole file, but not misspelt", async () => {
    const content = jsonLines([{ a: "x", b: null, c: [] }]);
    expect(await textsOf("a.jsonl", content, { field: ["a", "b", "c[].d"] })).toEqual(["x"]);
    await expect(textsOf("a.jsonl", content, { field: ["b", "e"] })).rejects.toThrow(
      'no field "e"',
    );
  });
});

test("several columns of CSV and SQLite are joined too", async () => {
  const field = ["answer", "Question"];
  const csv = "question,answer\nq1,a1\nq2,\n";
  expect(await textsOf("a.csv", csv, { field })).toEqual(["a1\n\nq1", "q2"]);
  const path = join(scratchFolder(), "a.sqlite");
  const database = new Database(path);
  database.exec("CREATE TABLE t(question, answer); INSERT INTO t VALUES ('q1','a1'), ('q2',NULL)");
  database.close();
  const { texts, documents } = await readAll(path, { field, fields: ["question"] });
  expect(texts).toEqual(["a1\n\nq1", "q2"]);
  expect(documents.map(({ fields }) => fields.question)).toEqual(["q1", "q2"]);
});

test("one field makes the same job in a list or not, and no field is refused", () => {
  expect(readSettings({ field: ["a"] })).toEqual(readSettings({ field: "a" }));
  expect(() => readSettings({ field: [] })).toThrow("field");
});
