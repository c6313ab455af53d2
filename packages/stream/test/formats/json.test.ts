import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JsonValues } from "../../src/corpus/formats/json/json-values.ts";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { failure, readAll, saved, textsOf } from "./read-all.ts";

test("an array gives its records, in any layout and chunk size", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},é\n'), minLength: 1 });
  const records = fc.array(fc.record({ other: fc.jsonValue({ maxDepth: 2 }), text }), {
    minLength: 1,
  });
  const property = fc.asyncProperty(records, fc.nat(2), fc.nat(60), async (all, indent, size) => {
    const file = await planFile(saved("a.json", JSON.stringify(all, null, indent)));
    const batches = await collect(file, {}, { chunkBytes: size + 1, fields: "all" });
    expect(documentsOf(batches)).toEqual(all.map((record) => record.text));
    expect(JSON.stringify(batches.flatMap((batch) => batch.records))).toBe(JSON.stringify(all));
  });
  await fc.assert(property, { numRuns: 50 });
});

test.each([
  ["a.json", '["a", "b"]'],
  ["a.json", '{"text":"a"}\r\n\r\n{"text":"b"}'],
  ["a.jsonl", '[{"text":"a"},{"text":"b"}]'],
  ["a.jsonl", '{\n  "text": "a"\n}\n{\n  "text": "b"\n}\n'],
  ["a.jsonl", '{"text":"a"}\r{"text":"b"}\r'],
  ["no suffix", Buffer.from('\uFEFF{"text":"a"}\n{"text":"b"}', "utf16le")],
])("the content of %s decides: %j", async (name, content) => {
  expect(await textsOf(name, content)).toEqual(["a", "b"]);
});

test("a .txt file, or one with --format text, is never JSON", async () => {
  const content = '{"text":"a"}\n';
  expect(await textsOf("a.TXT", content)).toEqual([content]);
  expect(await textsOf("a.jsonl", content, { format: "text" })).toEqual([content]);
});

test("an array that is cut anywhere is refused", async () => {
  const whole = '[{"text":"a"}, {"text":"b]"}\n]';
  for (let length = 1; length < whole.length; length++) {
    const read = textsOf("a.json", whole.slice(0, length), { onError: "skip" });
    await expect(read).rejects.toMatchObject({ code: "CORRUPT_FILE" });
  }
});

test("a bad record names its line and can be skipped, but a broken list cannot", async () => {
  const content = '[{"text":"a"},\n{"text":b},\n{"text":"c"}]';
  await expect(textsOf("a.json", content)).rejects.toMatchObject(
    failure("INVALID_RECORD", "line 2"),
  );
  expect(await textsOf("a.json", content, { onError: "skip" })).toEqual(["a", "c"]);
  await expect(
    textsOf("a.json", '[{"text":"a"}\n{"text":"b"}]', { onError: "skip" }),
  ).rejects.toMatchObject(failure("INVALID_RECORD", "line 2.*a comma or ] is missing"));
});

describe("a file that is one object", () => {
  const settings = {
    "tsconfig.json": '{\n  "compilerOptions": { "target": "ES2022", "strict": true }\n}\n',
    "package.json": '{"name":"mill","main":"a.js","files":["a.js"]}',
    "jsconfig.json": '{\n  // For the editor.\n  "include": ["a.js"],\n}\n',
  };

  test("is source code in a tree of source code, beside records that are still records", async () => {
    const files = { ...settings, "a.ts": "let a;", "b.ts": "let b;", "c.json": '{"text":"c"}' };
    const { texts, notes } = await readAll(scratchFolder(files));
    expect(texts.sort()).toEqual([...Object.values(settings), "let a;", "let b;", "c"].sort());
    expect(notes).toMatch(/jsconfig.json and 2 more as source code/);
  });

  test("is elsewhere a record only if its field is named", async () => {
    const content = settings["tsconfig.json"];
    await expect(textsOf("tsconfig.json", content)).rejects.toMatchObject({
      ...failure("UNKNOWN_FIELD", "may be a record or a file of settings"),
      hint: expect.stringMatching(/compilerOptions.target.*format/),
    });
    const field = "compilerOptions.target";
    expect(await textsOf("tsconfig.json", content, { field })).toEqual(["ES2022"]);
  });

  test("gives the records under the key that a card declares, however it is chunked", () => {
    const bytes = Buffer.from('{"a":{"data":[1]} , "data" : [ {"b":"]"},2 ],"c":[3],"d":4}\n');
    for (let cut = 0; cut <= bytes.length; cut++) {
      const values = new JsonValues("data");
      const recordsIn = (part: Buffer, isLast: boolean) =>
        [...values.in(part, isLast)].map((bounds) => part.toString("utf8", ...bounds));
      const records = recordsIn(bytes.subarray(0, cut), false);
      records.push(...recordsIn(bytes.subarray(values.used), true));
      expect([records, values.isAtTop]).toEqual([['{"b":"]"}', "2"], true]);
    }
    const values = new JsonValues("rows");
    expect([[...values.in(bytes, true)], values.problem]).toEqual([
      [],
      expect.stringContaining('"rows"'),
    ]);
  });
});
