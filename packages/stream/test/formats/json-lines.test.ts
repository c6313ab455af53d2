import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EACH, type FieldPath } from "../../src/corpus/documents/field-path.ts";
import { END } from "../../src/corpus/files/ranges.ts";
import { parseJson } from "../../src/corpus/formats/json/parse-json.ts";
import { loadJsonLines } from "../../src/corpus/kernel/json-lines.ts";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { failure, jsonLines, readAll, saved, textsOf } from "./read-all.ts";

const SEPARATOR = " <é> ";
const pick = (...choices: string[]) => fc.constantFrom(...choices);
const space = pick("", "", "", " ", "\t", "\r");
const piece = fc.oneof(
  pick("a", "é", "😀", "\u2028", "\x7f", "sixteen bytes ago", "{", "]", ":", ","),
  pick(...'"\\/bfnrt'.split("").map((letter) => `\\${letter}`)),
  pick("\\ud83d", "\\uDE00", "\\udbff", "\\udfff", "\\u0000", "\\u007F", "\\u07ff", "\\u0800"),
  fc.nat(0xffff).map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`),
);
const string = fc.array(piece, { maxLength: 8 }).map((pieces) => `"${pieces.join("")}"`);
const key = pick('"a"', '"a"', '"b"', '"b"', '"ab"', '""', '"\\u0061"');
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    string,
    string,
    pick("null", "NaN", "-Infinity", "true", "false", "0", "-0", "12.5e+3", "1E2", "-7.0"),
    tie("object"),
    fc.array(tie("value"), { maxLength: 2 }).map((values) => `[${values.join(" ,")}]`),
  ),
  object: fc
    .array(fc.tuple(space, key, space, fc.constant(":"), space, tie("value"), space), {
      maxLength: 3,
    })
    .map((members) => `{${members.map((parts) => parts.join("")).join(",")}}`),
}));
const listOf = (element: fc.Arbitrary<string>) =>
  fc
    .array(fc.oneof(element, element, pick("null")), { maxLength: 3 })
    .map((all) => `[${all.join(", ")}]`);
const turn = fc.oneof(
  object,
  string.map((text) => `{"b":1,"a":${text}}`),
);
/** Most of `object` has no text at any one path. */
const withTexts = fc
  .tuple(fc.oneof(string, listOf(string), listOf(listOf(string))), listOf(turn))
  .map(([a, b]) => `{"a":${a},"b": ${b}}`);
const record = fc.oneof(object, withTexts);
const damage = pick("", ...'"\\{}[],:01.-+eEugG`@/\t\x00\x1f\f'.split(""));
const line = fc.oneof(
  record,
  fc.tuple(record, fc.nat(), fc.nat(1), damage).map(([text, at, count, added]) => {
    const characters = [...text];
    characters.splice(at % (characters.length + 1), count, added);
    return characters.join("");
  }),
);

/** What Python's json makes of a line: its text, "" if it has none, or null if it is bad. */
function twin(text: string, ...paths: FieldPath[]): string | null {
  const isObject = (value) => value?.constructor === Object;
  function below(value, [step, ...rest]: FieldPath, isInList: boolean): string[] {
    if (value === null || value === undefined) return [];
    if (step === undefined) return [value.toWellFormed()];
    if (step === EACH) return value.flatMap((element) => below(element, rest, true));
    if (isObject(value)) return below(value[step], rest, isInList);
    if (isInList) throw new Error("not an object");
    return [];
  }
  try {
    const record = parseJson(text);
    const texts = paths.flatMap((path) => below(record, path, false));
    return isObject(record) ? texts.filter(Boolean).join(SEPARATOR) : null;
  } catch {
    return null;
  }
}

describe("the kernel", () => {
  const paths = fc.constantFrom(
    ["a"],
    ["a", "b"],
    ["a", EACH],
    ["b", EACH, "a"],
    ["a", EACH, EACH],
  );
  const extract = (text: string, fields: FieldPath[]) =>
    loadJsonLines(Buffer.from(text), {
      fields: fields.map((path) => path.map((step) => step && Buffer.from(step))),
      separator: Buffer.from(SEPARATOR),
    })(0);

  test("takes only lines that are good, and gives the twin's text", () => {
    let taken = 0;
    const property = fc.property(
      line,
      fc.array(paths, { minLength: 1, maxLength: 2 }),
      (text, fields) => {
        const { texts, bounds } = extract(text, fields);
        taken += Number(texts.length > 0);
        return bounds.length === 0 || Buffer.from(twin(text, ...fields) ?? [0xff]).equals(texts);
      },
    );
    fc.assert(property, { numRuns: 8000 });
    expect(taken).toBeGreaterThan(150);
  });

  test("takes lists, nulls, Python's numbers and the last of two equal keys", () => {
    const text =
      '{"n":[NaN,-Infinity],"a":"z","b":[{"a":"x"},null,{"a":""},{"a":"no","a":"y"},{}]}';
    const { texts } = extract(text, [["b", EACH, "a"], ["a"]]);
    expect(Buffer.from(texts).toString()).toBe(["x", "y", "z"].join(SEPARATOR));
  });

  test("leaves deep nesting to JSON.parse", async () => {
    const deep = `{"text":"a","x":${"[".repeat(100_000)}${"]".repeat(100_000)}}\n`;
    expect(await textsOf("a.jsonl", deep)).toEqual(["a"]);
  });
});

test("any cuts, chunk size and compression give JSON.parse's texts, and the same places", async () => {
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: 400 }), { maxLength: 4 });
  const property = fc.asyncProperty(
    fc.array(fc.oneof(line, pick("", " \r")), { maxLength: 10 }),
    cuts,
    fc.integer({ min: 1, max: 200 }),
    fc.record({ bom: pick("", "\uFEFF"), end: pick("", "\n"), isPacked: fc.boolean() }),
    fc.constantFrom([], "all"),
    async (middle, bounds, chunkBytes, { bom, end, isPacked }, fields) => {
      const lines = ['{"a":"first"}', ...middle, '{"a":"last"}'];
      const content = bom + lines.join("\n") + end;
      const options = { field: "a", onError: "skip", format: "jsonl" };
      const file = await planFile(saved("a", isPacked ? gzipSync(content) : content), options);
      const starts = [0, ...bounds.sort((a, b) => a - b)];
      const ranges = starts.map((start, i) => [start, starts[i + 1] ?? END]);
      const batches = await collect(file, options, { chunkBytes, places: true, fields }, ranges);

      const kept = lines.flatMap((text, i) => (twin(text, ["a"]) ? [i] : []));
      expect(documentsOf(batches)).toEqual(kept.map((i) => twin(lines[i], ["a"])));
      const offsetOf = (i: number) => i + Buffer.byteLength(lines.slice(0, i).join(""));
      expect(batches.flatMap(({ places }) => places)).toEqual(kept.map(offsetOf));
      const records = lines.filter((text) => /[^ \t\r]/.test(text)).length;
      expect(batches.reduce((sum, { skipped }) => sum + skipped, 0)).toBe(records - kept.length);
      const tiles = batches.map(({ range }) => range);
      expect(tiles.map(([start]) => start)).toEqual([0, ...tiles.slice(0, -1).map(([, to]) => to)]);
      expect(tiles.at(-1)[1]).toBe(END);
    },
  );
  await fc.assert(property, { numRuns: 150 });
});

test("many short records and a very long one are all read", async () => {
  const texts = [...Array.from({ length: 20_000 }, (_, i) => `${i}`), "é\n".repeat(2_000_000), "z"];
  const read = await textsOf("a.jsonl", jsonLines(texts.map((text) => ({ text }))));
  expect(read.join("|") === texts.join("|")).toBe(true);
});

describe.each([
  ["a.jsonl", (content) => content],
  ["a.jsonl.gz", gzipSync],
])("in %s", (name, pack) => {
  const good = '{"text":"fine"}\n'.repeat(30_000);
  const read = (tail: string, options = {}) =>
    readAll(saved(name, pack(Buffer.from(good + tail, "latin1"))), options);

  test.each([
    ['{"text":nan}\n', "INVALID_RECORD", "not valid JSON"],
    ['{"text":7}\n', "INVALID_RECORD", "the text is a number"],
    ["[1]\n", "INVALID_RECORD", "the record is a list"],
    ['{"text":"\xff"}\n', "INVALID_TEXT", "some bytes are not valid UTF-8"],
  ])("%j fails with its line, or is skipped", async (tail, code, problem) => {
    await expect(read(tail)).rejects.toMatchObject(failure(code, `line 30,001: ${problem}`));
    const { texts, notes } = await read(tail, { onError: "skip" });
    expect(texts).toHaveLength(30_000);
    expect(notes).toMatch(/skipped.*: 1$/);
  });

  test("bad bytes can be repaired", async () => {
    const { texts, notes } = await read('{"text":"a\xffb"}', { onError: "replace" });
    expect(texts.at(-1)).toBe("a\uFFFDb");
    expect(notes).toMatch(/replaced: 1$/);
  });

  test("nothing excuses a last record that is cut short", async () => {
    await expect(read('{"text":"fi', { onError: "skip" })).rejects.toMatchObject(
      failure("CORRUPT_FILE", "line 30,001: the file ends inside a record"),
    );
  });

  test("a record over the limit is refused", async () => {
    const file = await planFile(
      saved(name, pack(jsonLines([{ text: "a" }, { text: "b".repeat(9000) }]))),
    );
    await expect(collect(file, {}, { bufferBytes: 1000 })).rejects.toMatchObject(
      failure("LIMIT_EXCEEDED", "line 2: the record is larger than the limit of 1 kB"),
    );
  });
});

describe.each([[[]], ["all"]])("with the fields %j", (fields) => {
  test("Python's NaN is a missing value, and its Infinity a number", async () => {
    const content = '{"text":"NaN","n":NaN}\n{"text":NaN}\n{"text":"b\\"Infinity","n":-Infinity}\n';
    const { texts, documents } = await readAll(saved("a.jsonl", content), { fields });
    expect(texts).toEqual(["NaN", 'b"Infinity']);
    if (fields === "all") expect(documents.map((each) => each.fields.n)).toEqual([null, -Infinity]);
  });

  test("half a surrogate pair is repaired and counted", async () => {
    const content = '{"text":"a\\ud83d"}\n{"text":"\\ud83d\\ude00","x":"\\ud83d"}\n';
    const { texts, notes } = await readAll(saved("a.jsonl", content), { fields });
    expect(texts).toEqual(["a\uFFFD", "😀"]);
    expect(notes).toMatch(/replaced: 1$/);
  });
});

test("counts from when NaN made a bad record are not reused", async () => {
  const path = saved("a.jsonl", '{"text":"a","n":NaN}\n');
  expect((await planFile(path)).details).toEqual({ field: ["text"] });
  expect((await planFile(path, { onError: "skip" })).details.revisions).toHaveLength(1);
});

describe("the text field", () => {
  test.each([
    [{ id: "1", Text: "yes", content: "no" }],
    [{ id: "1", title: "no", body: "yes" }],
    [{ doc_id: "1", score: 2, review: { words: "yes" } }],
  ])("is detected in %j", async (record) => {
    const { texts, notes } = await readAll(saved("a.jsonl", jsonLines([record])));
    expect(texts).toEqual(["yes"]);
    expect(notes).toMatch(/^Reading the field "(Text|body|review\.words)" of /);
  });

  test("is found after thousands of records that lack it", async () => {
    const records = [...Array(5000).fill({ note: "x", text: null }), { text: "late" }];
    expect(await textsOf("a.jsonl", jsonLines(records))).toEqual(["late"]);
  });

  test("may be null in a whole file, whose records are then skipped", async () => {
    const files = { "a.jsonl": '{"note":"x","text":null}', "b.jsonl": '{"note":"x","text":"b"}' };
    const { texts, notes } = await readAll(scratchFolder(files));
    expect(texts).toEqual(["b"]);
    expect(notes).toMatch(/skipped.*: 1$/);
  });

  test("may be nested, or have a dot in its name", async () => {
    const content = jsonLines([{ a: { b: "nested" }, "c.d": "dotted", text: "no" }]);
    expect(await textsOf("a.jsonl", content, { field: "a.b" })).toEqual(["nested"]);
    expect(await textsOf("a.jsonl", content, { field: "c.d" })).toEqual(["dotted"]);
  });

  test.each([
    [{}, "cannot tell which field is the text"],
    [{ field: "text" }, 'no field "text"'],
    [{ field: "n" }, 'the field "n" is not text'],
  ])("with %j is refused while planning, with the fields", async (options, problem) => {
    const path = saved("a.jsonl.gz", gzipSync(jsonLines([{ question: "q", answer: "a", n: 1 }])));
    await expect(planFile(path, options)).rejects.toMatchObject({
      ...failure("UNKNOWN_FIELD", `${problem}\n  fields here: question, answer, n`),
      hint: "pass `field` with one or more of question, answer",
    });
  });
});
