import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runRecipe, trainCorpus, trainEach } from "../../dist/index.js";
import { prose } from "../prose.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { jsonLines, succeed, through } from "./posts.ts";

const texts = (records) => records.map(({ text }) => text);

describe("document operators", () => {
  const files = {
    "a.jsonl": jsonLines([
      { id: 1, content: "né 12\n\nb😀c\nd" },
      { id: 2, content: "34" },
    ]),
  };

  it.for([
    [{ op: "map", replace: "(\\d)\\d", with: "<$1>" }, ["né <1>\n\nb😀c\nd", "<3>"]],
    [{ op: "map", replace: "^\\d+$" }, ["né 12\n\nb😀c\nd"]],
    [{ op: "map", maxChars: 9 }, ["né 12\n\nb😀", "34"]],
    [{ op: "map", maxBytes: 2 }, ["n", "34"]],
    [{ op: "flat-map", into: "lines" }, ["né 12\n", "\n", "b😀c\n", "d", "34"]],
    [{ op: "flat-map", into: "paragraphs" }, ["né 12\n\n", "b😀c\nd", "34"]],
  ])("%j", async ([node, expected]) => {
    expect(texts(await through(files, [node]))).toEqual(expected);
  });

  it("samples the parts of one document each on its own", async () => {
    const lines = { "a.txt": "line\n".repeat(2000) };
    const kept = await through(lines, [
      { op: "flat-map", into: "lines" },
      { op: "sample", fraction: 0.3 },
    ]);
    expect(kept.length / 2000).toBeCloseTo(0.3, 1.2);
  });

  it("keeps exactly the latest N before a time, though times tie", async () => {
    const records = Array.from({ length: 300 }, (_, n) => ({
      text: `${n}`,
      at: 1.6e9 + ((n * 37) % 100),
    }));
    const latest = (count) =>
      through(
        { "a.jsonl": jsonLines(records) },
        [{ op: "sample", latest: count, timeField: "at", before: 1.6e9 + 90 }],
        {},
        { chunkSize: 500 },
      );
    expect((await latest(7)).map(({ at }) => at - 1.6e9).sort()).toEqual([
      87, 88, 88, 88, 89, 89, 89,
    ]);
    expect(await latest(1000)).toHaveLength(270);
  });

  const own = {
    ...files,
    "own.mjs": `
      export default ({ text, fields, path }, { mark }) => fields.id === 1 ? [path, { text: mark, fields: { id: 9 } }] : null;
      export class Sizes {
        constructor({ unit }) { this.unit = unit; }
        async process(documents) { return documents.map(() => documents.length + this.unit); }
      }
      export const forgets = () => {};
      export const shortens = () => [];
      export function throws() { throw new Error("no model"); }`,
  };

  it("runs the user's function by document, and class by batch", async () => {
    const module = { op: "module", module: "own.mjs" };
    expect(
      await through(own, [
        { ...module, params: { mark: "!" } },
        { op: "filter", where: "id > 0" },
      ]),
    ).toEqual([
      { id: 1, text: "a.jsonl" },
      { id: 9, text: "!" },
    ]);
    const batched = { ...module, export: "Sizes", params: { unit: "x" }, batchSize: 3 };
    expect(texts(await through(own, [{ op: "flat-map", into: "lines" }, batched]))).toEqual([
      "3x",
      "3x",
      "3x",
      "2x",
      "2x",
    ]);
  });

  it.for([
    [{ export: "forgets" }, /gave nothing/],
    [{ export: "shortens", batchSize: 2 }, /0 results for 2 documents/],
    [{ export: "throws" }, /own\.mjs, line 9: no model\n.*a\.jsonl/],
    [{ export: "missing" }, /it exports Sizes, default/],
  ])("names the fault of the module %j", async ([node, message]) => {
    const error = await through(own, [{ op: "module", module: "own.mjs", ...node }]).catch(
      (error) => error,
    );
    expect(error.message).toMatch(message);
    expect(error.code).toBe("USER_CODE");
  });
});

describe("mix", () => {
  async function mixed(how, ...more) {
    const folder = scratchFolder({ "a.txt": "a ".repeat(800), "b.txt": "b ".repeat(50) });
    const output = join(folder, "mix.counts.tsv");
    const sources = ["a", "b"].map((id) => ({
      id,
      op: "source",
      paths: join(folder, `${id}.txt`),
    }));
    const nodes = [
      ...sources,
      ...more,
      { id: "mix", op: "mix", inputs: ["a", "b"], ...how },
      { id: "out", op: "count", inputs: "mix", output },
    ];
    await succeed({ settings: { pattern: "whitespace" }, nodes });
    return readFileSync(output, "utf8");
  }

  it.for([
    [{ weights: { a: 0.5, b: 1.125 } }, "a\t800\nb\t113\n"],
    [{ weights: { a: 0 } }, "b\t50\n"],
    [{ shares: { a: 1, b: 3 } }, "a\t800\nb\t2400\n"],
    [{ temperature: 1 }, "a\t800\nb\t50\n"],
    [{ temperature: 2 }, "a\t800\nb\t200\n"],
  ])("%j", async ([how, expected]) => {
    expect(await mixed(how)).toBe(expected);
  });

  it("takes a mix at its weighted size", async () => {
    const inner = { id: "inner", op: "mix", inputs: "b", weights: { b: 4 } };
    expect(await mixed({ inputs: ["a", "inner"], shares: { a: 1, inner: 1 } }, inner)).toBe(
      "a\t800\nb\t800\n",
    );
  });

  it("with whole weights trains, in each size, as text repeated that often does", async () => {
    const [a, b] = [prose(1, 8000), prose(2, 3000)];
    const folder = scratchFolder({
      "a.txt": a,
      "b.txt": b,
      "all.jsonl": jsonLines([a, a, b, b, b].map((text) => ({ text }))),
    });
    const leaves = {
      small: { vocabSize: 300 },
      large: { vocabSize: 500 },
      chars: { vocabSize: 300, alphabet: "chars" },
    };
    const { results } = await succeed(
      {
        settings: { eosToken: "</s>" },
        nodes: [
          ...Object.entries(leaves).map(([id, options]) => ({
            id,
            op: "train",
            inputs: "mix",
            ...options,
          })),
          { id: "mix", op: "mix", inputs: ["a", "b"], weights: { a: 2, b: 3 } },
          ...["a", "b"].map((id) => ({ id, op: "source", paths: join(folder, `${id}.txt`) })),
        ],
      },
      { threads: 2 },
    );
    for (const [id, options] of Object.entries(leaves)) {
      const { tokenizer } = await trainCorpus([join(folder, "all.jsonl")], {
        ...options,
        eosToken: "</s>",
      });
      expect(results[id].tokenizer.toFiles()).toEqual(tokenizer.toFiles());
    }
  });
});

describe("several tokenizers", () => {
  it("come in the order of their corpora, and one that fails loses no other", async () => {
    const folder = scratchFolder({
      "a.txt": prose(1, 4000),
      "b.txt": prose(2, 4000),
      "bad.txt": Buffer.from("bad \xff byte", "latin1"),
    });
    const corpora = ["b.txt", "missing.txt", "bad.txt", "a.txt"].map((name) => [
      join(folder, name),
    ]);
    const outcomes = await trainEach(corpora, { vocabSize: 300, threads: 2 });
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      "INPUT_NOT_FOUND",
      "INVALID_TEXT",
      undefined,
    ]);
    for (const index of [0, 3]) {
      const { tokenizer } = await trainCorpus(corpora[index], { vocabSize: 300 });
      expect(outcomes[index].value.tokenizer.toJSON()).toEqual(tokenizer.toJSON());
    }
  });

  const twoOfOneSource = () => ({
    nodes: [
      { id: "text", op: "source", paths: scratchFolder({ "a.txt": prose(1, 4000) }) },
      { id: "x", op: "train", inputs: "text", vocabSize: 300 },
      { id: "y", op: "train", inputs: "text", vocabSize: 300, minFrequency: 3 },
    ],
  });

  it("count a source that they share once", async () => {
    const events = [];
    await succeed(twoOfOneSource(), { onProgress: (event) => events.push(event) });
    const finished = events.filter(({ type, phase }) => type === "finished" && phase !== "load");
    expect(finished.map(({ node, phase }) => `${node} ${phase}`).sort()).toEqual([
      "text count",
      "x learn",
      "y learn",
    ]);
  });

  it("stop on the signal", async () => {
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === "load" && stop.abort(new Error("enough"));
    await expect(
      runRecipe(twoOfOneSource(), { signal: stop.signal, onProgress, threads: 1 }),
    ).rejects.toThrow("enough");
  });
});

it("says what a write node's reader left out of an archive", async () => {
  const archive = readFileSync(new URL("../formats/fixtures/mixed.zip", import.meta.url));
  const notes = [];
  const onProgress = ({ type, message }) => type === "note" && notes.push(message);
  await through({ "mixed.zip": archive }, [], {}, { onProgress });
  expect(notes.join("\n")).toMatch(/Left out .*mixed\.zip/);
});

it("an eval node encodes special tokens as their ids under allowSpecial", async () => {
  const folder = scratchFolder({ "a.txt": "<|end|>" });
  const on = join(folder, "a.txt");
  const { results } = await succeed({
    nodes: [
      { id: "text", op: "source", paths: join(scratchFolder({ "b.txt": "b" }), "b.txt") },
      { id: "t", op: "train", inputs: "text", eosToken: "<|end|>" },
      { id: "e", op: "eval", inputs: "t", on, allowSpecial: true, output: join(folder, "e.json") },
    ],
  });
  expect(results.e.evaluation.tokenizers[0].results[0].tokens).toBe(1);
});
