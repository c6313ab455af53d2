import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { countCorpus, readDocuments, trainCorpus } from "../../dist/index.js";
import { timeOf } from "../../src/corpus/steps/time.ts";
import { prose } from "../prose.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { jsonLines, through } from "./posts.ts";

const texts = (records) => records.map(({ text }) => text).join("");

describe("--where", () => {
  const files = {
    "a.jsonl": jsonLines([
      { text: "a", score: 0.9, lang: "en", tags: ["x", "y"], meta: { set: "Wiki (en)" }, ok: true },
      { text: "b", score: 10, lang: "fr", tags: [], "meta.set": "Books", ok: false, zip: "007" },
      { text: "c", score: "2", lang: "de, at", zip: 7, "two words": 1 },
      { text: "dd", score: null, lang: "EN", at: "2021-01-01T01:00:00+02:00" },
    ]),
  };

  it.for([
    ["score>=0.9", "abc"],
    ["score > 2", "b"],
    ["score < 1e1", "ac"],
    ["score = null", "dd"],
    ["lang == en", "a"],
    ["zip != 7", "add"],
    ['zip = "007"', "b"],
    ["lang in en,fr", "ab"],
    ['lang in ["de, at", fr]', "bc"],
    ["lang not in (en, fr)", "cdd"],
    ["lang ~ /^en$/i", "add"],
    ["lang !~ ^e", "bcdd"],
    ["tags = y", "a"],
    ["ok = false", "b"],
    ["meta.set in Books, Wiki (en)", "ab"],
    ['"two words" = 1', "c"],
    ["at < 2021-01-01", "dd"],
    ["$bytes > 1", "dd"],
    ["$text ~ [bc]", "bc"],
    ["lang != process.exit(1)", "abcdd"],
    [["score > 0", "lang != fr"], "ac"],
  ])("%s keeps %s", async ([where, kept]) => {
    expect(texts(await through(files, [], { where }))).toBe(kept);
  });

  it("refuses to read counts as documents", async () => {
    const folder = scratchFolder({ "a.counts.tsv": "text\tcount\nred\t1\n" });
    await expect(readDocuments([join(folder, "a.counts.tsv")]).next()).rejects.toThrow(
      "holds word counts, not text",
    );
  });

  it("chooses for readDocuments too", async () => {
    const kept = [];
    for await (const document of readDocuments([scratchFolder(files)], { where: "lang ~ /en/i" }))
      kept.push(document);
    expect(texts(kept)).toBe("add");
  });

  it("chooses in a table, where all is text, as in JSON", async () => {
    const table = { "a.csv": "text,score,ok\na,9,True\nb,10,True\nc,11,False\n" };
    expect(texts(await through(table, [], { where: ["score > 9", "ok = true"] }))).toBe("b");
  });

  it.for(["score", "score >", "= 3", "a = 1 and b = 2", "a ~ (", "a in ,", "a => 1"])(
    "refuses %s",
    async (where) => {
      await expect(trainCorpus(["unread"], { where })).rejects.toMatchObject({
        code: "INVALID_OPTION",
      });
    },
  );

  it("lists the fields when no record has the one named, and counts what it leaves out", async () => {
    const folder = scratchFolder(files);
    const count = (where) =>
      countCorpus([join(folder, "a.jsonl")], join(folder, "a.counts"), { where });
    await expect(count("scor != 1")).rejects.toThrow(
      /no record .* "scor"\n.*text, score, lang, tags, meta\.set/,
    );
    await expect(count("constructor != 1")).rejects.toMatchObject({ code: "UNKNOWN_FIELD" });
    await expect(count("score > 99")).rejects.toThrow(/was kept: 4 filtered out/);
    expect(await count("lang = en")).toMatchObject({ documents: 1, filteredDocuments: 3 });
  });
});

describe("a range of time", () => {
  const noon = Date.UTC(2024, 1, 29, 12);

  it("reads ISO text, epoch numbers of any unit, and timestamps alike", () => {
    const same = [
      "2024-02-29T12:00:00Z",
      "2024-02-29 12:00",
      "2024-02-29T17:30:00.000+05:30",
      noon / 1000,
      `${noon}`,
      noon * 1000,
      BigInt(noon) * 10n ** 6n + 999_999n,
      new Date(noon),
    ];
    expect(same.map(timeOf)).toEqual(same.map(() => noon));
    expect(["2023-02-29", "yesterday", "03/04/2020", true].map(timeOf)).toEqual([
      NaN,
      NaN,
      NaN,
      NaN,
    ]);
  });

  it.for(["snappy.parquet", "stream.arrow"])("takes the timestamps of %s", async (name) => {
    const table = { [name]: readFileSync(new URL(`../tables/fixtures/${name}`, import.meta.url)) };
    const range = {
      field: "text",
      timeField: "when",
      since: "1969-12-25",
      until: "1969-12-26T00:00:00.001",
    };
    expect(await through(table, [], range)).toMatchObject([
      { text: "the cat sat 0", when: "1969-12-25T00:00:00.000Z" },
    ]);
  });

  it("includes --since, excludes --until, and refuses what is no time", async () => {
    const records = [-1, 0, 999, 1000].map((ms, index) => ({ text: `${index}`, at: noon + ms }));
    const range = { timeField: "at", since: new Date(noon), until: "2024-02-29T12:00:01" };
    expect(
      texts(await through({ "a.jsonl": jsonLines([...records, { text: "none" }]) }, [], range)),
    ).toBe("12");
    const bad = { "a.jsonl": jsonLines([...records, { text: "x", at: "soon" }]) };
    await expect(through(bad, [], range)).rejects.toThrow(/"soon", not a time/);
    expect(texts(await through(bad, [], { ...range, onError: "skip" }))).toBe("12");
  });
});

describe("--sample", () => {
  const numbered = { "a.txt": Array.from({ length: 4000 }, (_, line) => `${line}\n`).join("") };
  const sample = async (options, ...more) =>
    (await through(numbered, more, { documents: "lines", ...options })).map(({ text }) =>
      Number(text),
    );

  it("keeps its fraction, within a larger one, and others under another seed", async () => {
    const [tenth, half] = [await sample({ sample: 0.1 }), await sample({ sample: 0.5 })];
    const other = await sample({ sample: 0.5, seed: 1 });
    const twice = await sample({ sample: 0.5 }, { op: "sample", fraction: 0.5 });
    expect(tenth.length / 4000).toBeCloseTo(0.1, 1.5);
    expect(tenth.filter((line) => !half.includes(line))).toEqual([]);
    expect(other.filter((line) => half.includes(line)).length / 4000).toBeCloseTo(0.25, 1.3);
    expect(twice.length / 4000).toBeCloseTo(0.25, 1.3);
    // What a seed picks is part of the output, in every later version too.
    expect(tenth.slice(0, 6)).toMatchInlineSnapshot(`
      [
        3,
        4,
        6,
        34,
        40,
        59,
      ]
    `);
  });

  it("counts what it would write, at any threads and cuts, also in a file read by one thread", async () => {
    const records = prose(1, 60_000)
      .split("\n")
      .filter(Boolean)
      .map((text, n) => ({ text, n: n % 5 }));
    const files = {
      "a.jsonl": jsonLines(records.slice(0, 100)),
      "b.jsonl.gz": gzipSync(jsonLines(records)),
    };
    const choice = { where: "n != 2", sample: 0.6 };
    const folder = scratchFolder({
      ...files,
      "copy/kept.jsonl": jsonLines(await through(files, [], choice)),
    });
    const counts = async (names, options) => {
      const output = join(folder, "out.counts.tsv");
      await countCorpus(
        names.map((name) => join(folder, name)),
        output,
        options,
      );
      return readFileSync(output, "utf8");
    };
    const expected = await counts(["copy"], {});
    expect(await counts(Object.keys(files), { ...choice, threads: 1 })).toBe(expected);
    expect(
      await counts(Object.keys(files), { ...choice, threads: 3, shardSize: 2000, chunkSize: 700 }),
    ).toBe(expected);
  });

  it("takes or leaves text files larger than its buffer, by their paths", async () => {
    const names = [..."abcdefgh"];
    const folder = scratchFolder(
      Object.fromEntries(names.flatMap((name) => [[`x/${name}.txt`, `${name} `.repeat(5000)]])),
    );
    const options = { sample: 0.5, bufferSize: 1024, chunkSize: 512, shardSize: 2 ** 20 };
    const summary = await countCorpus([join(folder, "x")], join(folder, "a.counts"), options);
    const written = await through(
      Object.fromEntries(names.map((name) => [`${name}.txt`, name])),
      [],
      { sample: 0.5 },
    );
    expect(summary).toMatchObject({
      documents: written.length,
      filteredDocuments: 8 - written.length,
      bytes: 10_000 * written.length,
    });
    await expect(trainCorpus([join(folder, "x/a.txt")], options)).rejects.toThrow(
      /is one document/,
    );
  });
});

it("refuses an input that gives no text, though another does", async () => {
  const folder = scratchFolder({
    "a.txt": "some text",
    "b.jsonl": jsonLines([{ text: "" }, { text: "" }]),
  });
  await expect(trainCorpus([join(folder, "a.txt"), join(folder, "b.jsonl")])).rejects.toThrow(
    /b\.jsonl gave no text/,
  );
});
