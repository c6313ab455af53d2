import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { planCorpus } from "../../src/corpus/plan/plan-corpus.ts";
import { hasNewSpellings } from "../../src/corpus/steps/new-spellings.ts";
import { stepsOf } from "../../src/corpus/steps/options.ts";
import { readAll, saved, textsOf } from "../formats/read-all.ts";
import { scratchFolder } from "../scratch-folder.ts";

/** Each row's text is its index, and `v` its value. */
const table = (values: string[]) => `text;v\n${values.map((v, i) => `r${i};${v}\n`).join("")}`;
const kept = async (values: string[], options: object) =>
  (await textsOf("a.csv", table(values), options)).map((text) => values[Number(text.slice(1))]);

test.for([
  ["v>=0.9", ["0,95", "1", " 9e-1", "+2.", "0,950", "inf"], ["0,2", "-1,5", "NA", "#N/A", ""]],
  ["v>=0,9", ["0.95"], ["0.2"]],
  ["v = 0.5", ["0,50", ".5"], ["5", "half"]],
  ["V > 1", ["2"], ["1"]],
  ["v >= 2024-03-01", ["20240301", "20240301T120000Z"], ["20190101120000", "2024-02-29", "NaT"]],
  ["v >= 20240301", ["2024-03-01", "20240302"], ["2019-01-01", "20190101120000"]],
  ["v = 2024-03-01", ["2024-03-01 00:00:00", "20240301"], ["2024-03-02", "never"]],
  ["v ~ /cats and dogs/", ["cats and dogs"], ["cats"]],
  ["v ~ cats or dogs", ["cats or dogs"], ["cats"]],
])("%s reads values as they are written", async ([where, yes, no]) => {
  expect(await kept([...yes, ...no], { where })).toEqual(yes);
});

test.for([
  ["v > 1", ["1,234", "1.234,5", "1 234", "95%", "$5", "high"]],
  ["v != 1234", ["1,234"]],
  ["v < 2024-03-01", ["01/03/2024", "1 March 2024", "45352", "202403", "01032024"]],
  ["v = 2024-03-01", ["01.03.2024"]],
])("%s stops at a value that it cannot read, or drops it if told to", async ([where, values]) => {
  for (const value of values) {
    await expect(kept([value], { where })).rejects.toThrow(`"v" of a record is "${value}"`);
  }
  expect(await kept(values, { where, onError: "skip" })).toEqual([]);
});

test.for([
  "url !~ /spam/ and score > 0.5",
  "url ~ /a/ or url ~ /b/",
  "url !~ spam && score > 0.5",
  "url !~ 'spam' AND lang in en",
  "url !~ /spam/g",
  "lang != en, score > 1",
  "n > 1,000",
  "n != 1,000",
  "n > 10k",
  "date > 01/03/2024",
  "date > March 1, 2024",
])("the condition %s is refused", (where) => {
  expect(() => stepsOf({ where })).toThrow("`where`");
});

test("a range of time takes dates without separators, and refuses numbers that may be either", async () => {
  const values = ["20190101120000", "20240229", "20240301", "2024-03-02", "1709337600"];
  expect(await kept(values, { timeField: "v", since: 20240301 })).toEqual(values.slice(2));
  for (const since of ["202403", "202403011200", "45352", "20241301"]) {
    expect(() => stepsOf({ timeField: "v", since })).toThrow("`since`");
  }
});

const warningsOf = async (values: string[], where: string) => {
  const { notes } = await readAll(saved("a.csv", table(values)), { where });
  return notes.split("\n").filter((note) => note.startsWith("`where`"));
};

test.for([
  ["v = en", ["en", "EN"]],
  ["v != en", [" en "]],
  ["v in de, en", ["fr", "ｅｎ"]],
  ["v = en-US", ["en_us"]],
  ["v = true", ["FALSE", "yes"]],
  ["v > 1100", ["35", "NA", "1.200"]],
  ["v = 1200", ["0,5", "1.200"]],
])("%s warns that the last of %j may mean something else", async ([where, values]) => {
  expect(await warningsOf(values, where)).toEqual([expect.stringContaining(`${values.at(-1)}`)]);
});

test.for([
  ['v = "en"', ["EN"]],
  ["v in en, EN", ["EN", "fr"]],
  ["v = C", ["C++", "C#"]],
  ["v = 7", ["-7"]],
  ["v = true", ["TRUE", "0", "NA"]],
  ["v > 1100", ["0.950", "1.200"]],
  ["v > 1", ["1.200"]],
])("%s has no doubt about %j", async ([where, values]) => {
  expect(await warningsOf(values, where)).toEqual([]);
});

test("a table with no text is not said to lack the field of a condition", async () => {
  await expect(textsOf("a.csv", "text,v\n,1\n,2\n", { where: "v > 1" })).rejects.toThrow("no text");
  await expect(textsOf("a.csv", "n,ok\n1,true\n2,false\n")).rejects.toThrow("no field holds text");
});

test.for(["a.txt", "a.txt.gz"])("%s with an old Mac's line ends is warned of", async (name) => {
  const file = saved(name, name.endsWith("gz") ? gzipSync("a\rb\r") : "a\rb\r");
  expect((await readAll(file, { documents: "lines" })).notes).toContain("carriage returns alone");
  expect(await readAll(file, { separator: "\r" })).toMatchObject({ texts: ["a", "b"], notes: "" });
});

test("files may differ in the case of a field's name", async () => {
  const folder = scratchFolder({ "a.csv": "text,v\na,2\n", "b.csv": "TEXT,V\nb,2\nc,0\n" });
  expect((await readAll(folder, { where: "v > 1" })).texts).toEqual(["a", "b"]);
});

test("saved counts are set apart only where the first release chose other documents", async () => {
  const job = { reading: readSettings(), steps: stepsOf({ where: "v > 0.5" }) };
  const differs = async (value: string) =>
    hasNewSpellings(job, await planCorpus([saved("a.csv", table([value]))], job.reading), {});
  expect(await Promise.all(["0.95", "0,95", "20240301"].map(differs))).toEqual([false, true, true]);
});
