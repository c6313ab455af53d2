import fc from "fast-check";
import { expect, test } from "vitest";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { failure, readAll, saved, textsOf } from "./read-all.ts";

test("a table gives back the cells that were written, whatever its dialect", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'",;\t|\r\n aé'), maxLength: 6 });
  const property = fc.asyncProperty(
    fc.array(fc.tuple(cell, cell), { minLength: 1 }),
    fc.constantFrom(...",;\t|"),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.boolean(),
    fc.integer({ min: 1, max: 40 }),
    async (rows, delimiter, lineEnd, hasLastEnd, chunkBytes) => {
      const quoted = (text: string) =>
        /["\r\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
      const table = [["id", "text", "more"], ...rows.map((row, i) => [`${i}`, ...row])];
      const content = table.map((row) => row.map(quoted).join(delimiter)).join(lineEnd);
      const options = { quoting: "rfc4180" } as const;
      const file = await planFile(saved("a.csv", content + (hasLastEnd ? lineEnd : "")), options);
      const batches = await collect(file, options, { chunkBytes, fields: "all" });
      const kept = rows.filter(([text]) => text !== "");
      expect(documentsOf(batches)).toEqual(kept.map(([text]) => text));
      const records = batches.flatMap((batch) => batch.records);
      expect(records.map(({ more }) => more)).toEqual(kept.map(([, more]) => more || null));
    },
  );
  await fc.assert(property, { numRuns: 150 });
});

test.each([
  ["a BOM and upper case", "A É.CSV", '\uFEFFID,TEXT\r\n1,"a, b"\r\n2,c'],
  ["UTF-16 with tabs", "a.csv", Buffer.from("\uFEFFid\ttext\r\n1\ta, b\r\n2\tc\r\n", "utf16le")],
  ["a title", "a.csv", "Export, final\n\nid;text\n1;a, b\n2;c\n"],
  ["a padded title", "a.csv", 'Export,,\nid,review,\n1,"a, b",\n,,\n2,c,\n'],
  ["Excel's sep line", "a.csv", "sep=;\nid;text\n1;a, b\n2;c\n"],
  ["a space after each comma", "a.csv", 'id, text\n1, "a, b"\n2, c\n'],
  ["a sep line that names a rare delimiter", "a.csv", "sep=^\r\nid^review\r\n1^a, b\r\n2^c\r\n"],
  ["one column", "a.csv", 'review\n"a, b"\n\nc\n'],
  ["a pandas index", "a.csv", ',review\n0,"a, b"\n1,c\n'],
  ["two files joined", "a.tsv", "id\ttext\n1\ta, b\nid\ttext\n2\tc\n"],
])("%s reads as a clean file", async (_, name, content) => {
  expect(await textsOf(name, content)).toEqual(["a, b", "c"]);
});

test.each([
  ",genre,review\n0,story,first\n1,poem,second\n",
  ",genre,review\nx,story,first\ny,poem,second\n",
  "id,genre,review\r\r\n0,text,first\r\r\n1,poem,second\r\r\n",
  'id,genre,review\n0,story,first\n1,"a\n\ntext\nb",second\n',
])("no cell of data in %j is taken for a column's name", async (content) => {
  await expect(textsOf("a.csv", content)).rejects.toThrow(/fields here: (id, )?genre, review/);
  expect(await textsOf("a.csv", content, { field: "review" })).toEqual(["first", "second"]);
});

test("two rows that could be the header are both named", async () => {
  const content = "name,genre,review\n\nann,story,first\nbob,poem,second\n";
  await expect(textsOf("a.csv", content)).rejects.toMatchObject(
    failure("UNKNOWN_FIELD", /two rows could be the header\n.*"genre".*\n.*"story"/),
  );
  expect(await textsOf("a.csv", content, { field: "review" })).toEqual(["first", "second"]);
});

test("a TSV file that reads as well with and without quoting needs the option", async () => {
  const content = 'path\tsentence\tvotes\na\t"Wait\t2\nb\tSleep\t3\nc\trow."\t1\n';
  await expect(textsOf("a.tsv", content, { onError: "skip" })).rejects.toMatchObject({
    ...failure("INVALID_RECORD", "line 2: a quote opens a cell that closes on a later line"),
    hint: expect.stringContaining('`quoting: "none"`'),
  });
  expect(await textsOf("a.tsv", content, { quoting: "none" })).toEqual(['"Wait', "Sleep", 'row."']);
  expect(await textsOf("a.tsv", content, { quoting: "rfc4180" })).toEqual([
    "Wait\t2\nb\tSleep\t3\nc\trow.",
  ]);
});

test("a TSV file that has shown that it quotes is believed", async () => {
  const content = 'id\tcode\n1\t"a\nb"\n2\t"if x:\n\ty"\n';
  expect(await textsOf("a.tsv", content)).toEqual(["a\nb", "if x:\n\ty"]);
});

test("a title that is left out is reported", async () => {
  const { notes } = await readAll(saved("a.csv", "Export\nid,text\n1,a\n"));
  expect(notes).toContain("Left out 1 row above the header of");
});

test("between tabs, a quote that encloses no cell is text", async () => {
  const content = 'text\tid\n"Hi," she said\t1\n"5 feet\t2\nsix" tall\t3\n"open\t4\n';
  expect(await textsOf("a.tsv", content)).toEqual([
    '"Hi," she said',
    '"5 feet',
    'six" tall',
    '"open',
  ]);
});

test.each([
  ["2,b,c\n", "INVALID_RECORD", "line 4: the row has 3 cells and the header has 2"],
  ['2,"b"c\n', "INVALID_RECORD", "line 4: a cell goes on after its closing quote"],
  ["2,caf\xe9\n", "INVALID_TEXT", "line 4: some bytes are not valid UTF-8"],
])("the row %j fails with its line, or is skipped", async (row, code, message) => {
  const content = Buffer.from(`id,text\n1,"a\n"\n${row}3,z\n`, "latin1");
  await expect(textsOf("a.csv", content)).rejects.toMatchObject(failure(code, message));
  expect(await textsOf("a.csv", content, { onError: "skip" })).toEqual(["a\n", "z"]);
});

test.each([
  ['id,text\n1,a\n2,"b', "CORRUPT_FILE", "line 3: the file ends inside a quoted cell"],
  ["id,text,n\n1,a,1\n2,b", "CORRUPT_FILE", "line 3: the file ends inside a row"],
  ["id,text\n1,\n", "EMPTY_INPUT", "no text"],
  ["1,a\n2,b\n", "UNKNOWN_FIELD", "the first row is no header"],
  ["Otter report\nreview\na\n", "UNKNOWN_FIELD", "the first row may be no header"],
  ["Report\n\nreview\na\n", "UNKNOWN_FIELD", "the first row may be no header"],
  ["id,text\n1,a\ntext,id\nb,2\n", "INVALID_RECORD", "line 3: the header comes again"],
  ["text,text\na,b\n", "UNKNOWN_FIELD", 'several columns are named "text"'],
  ["en;fr\nyes;oui\n", "UNKNOWN_FIELD", "fields here: en, fr"],
])("%j is refused even under --on-error skip", async (content, code, message) => {
  const read = textsOf("a.csv", content, { onError: "skip" });
  await expect(read).rejects.toMatchObject(failure(code, message));
});
