import fc from "fast-check";
import { expect, test } from "vitest";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { failure, saved, textsOf } from "./read-all.ts";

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
