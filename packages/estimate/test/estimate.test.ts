import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { countCorpus } from "@pairmill/stream";
import { afterAll, describe, expect, it, vi } from "vitest";
import { prose } from "../../../apps/cli/test/pairmill.ts";
import { estimate } from "../src/index.ts";

const folder = mkdtempSync(join(tmpdir(), "pairmill-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** What the whitespace pattern finds, worked out without Pairmill. */
function truthOf(documents) {
  const words = new Set(documents.flatMap((text) => text.split(/\s+/).filter(Boolean)));
  return {
    bytes: Buffer.byteLength(documents.join("")),
    documents: documents.length,
    distinctWords: words.size,
    distinctCharacters: new Set([...words].join("")).size,
  };
}

function expectForecast(result, truth, tolerance) {
  for (const [name, real] of Object.entries(truth)) {
    const { low, expected, high } = result[name];
    expect(real, name).toBeGreaterThanOrEqual(low);
    expect(real, name).toBeLessThanOrEqual(high);
    expect(Math.abs(expected / real - 1), name).toBeLessThanOrEqual(tolerance);
  }
}

const options = { pattern: "whitespace", vocabSize: 300 };
// Its first third has few words, and its last third has another alphabet.
const text = prose(1, 2e4).repeat(50) + prose(2, 1e6) + prose(3, 1e6).toUpperCase();
const lines = text.split(/(?<=\n)/);
const truth = truthOf(lines);
const corpus = file("corpus.txt", text);
const byLines = { ...options, documents: "lines", probeSize: 3e5 };
const records = lines.map((line, i) => `${JSON.stringify({ text: line, part: i % 4 })}\n`);

describe("a sample", () => {
  it("foretells a corpus that is not uniform, and reads no more than it is told", async () => {
    const result = await estimate([corpus], byLines);
    expectForecast(result, truth, 0.2);
    expect(result.isExact).toBe(false);
    expect(result.bytes).toEqual({ low: truth.bytes, expected: truth.bytes, high: truth.bytes });
    expect(result.probedBytes / 3e5).toBeCloseTo(1, 1);
    expect(result.distinctWords.high / result.distinctWords.low).toBeLessThan(2);
  });

  it("is taken from a CSV file too", async () => {
    const shuffled = lines.map((_, i) => lines[(i * 7919) % lines.length]);
    const input = file("rows.csv", `text\n${shuffled.map((line) => `"${line}"\n`).join("")}`);
    const result = await estimate([input], { ...options, probeSize: 5e5 });
    expect(result.isExact).toBe(false);
    expectForecast(result, { bytes: truth.bytes, documents: truth.documents }, 0.2);
  });

  it.for(["snappy.parquet", "file-large-lz4.arrow", "stream.arrow"])(
    "is taken from %s",
    async (name) => {
      const input = join(import.meta.dirname, "../../stream/test/tables/fixtures", name);
      const real = await countCorpus([input], join(folder, "table.counts"), options);
      const probeSize = Math.ceil(statSync(input).size / 2);
      expectForecast(
        await estimate([input], { ...options, probeSize }),
        { bytes: real.bytes },
        0.5,
      );
    },
  );

  it("follows its seed", async () => {
    const words = async (seed) => (await estimate([corpus], { ...byLines, seed })).distinctWords;
    const first = await words(1);
    expect(first).toEqual(await words(1));
    expect(first).not.toEqual(await words(2));
  });

  it("is read with the run's filters", async () => {
    const input = file("records.jsonl", records.join(""));
    const result = await estimate([input], { ...options, where: "part = 0", probeSize: 8e5 });
    expectForecast(result, truthOf(lines.filter((_, i) => i % 4 === 0)), 0.25);
    const halved = await estimate([corpus], { ...byLines, sample: 0.5 });
    expect(halved.bytes.expected / truth.bytes).toBeCloseTo(0.5, 1);
  });

  it("takes the start of each compressed file, and says so", async () => {
    const parts = [4, 5, 6, 7].map((seed) => prose(seed, 6e5));
    const inputs = parts.map((part, i) => file(`${i}.txt.gz`, gzipSync(part, { level: 1 })));
    const result = await estimate(inputs, { ...options, probeSize: 3e5 });
    expectForecast(result, truthOf(parts), 0.3);
    expect(result.notes).toEqual([expect.stringContaining("read only from their start")]);
  });

  it("reads files from their start when they have no place to cut", async () => {
    const parts = Array.from({ length: 3 }, (_, seed) => prose(seed, 2e5));
    const inputs = parts.map((part, i) => file(`whole-${i}.txt`, part));
    const result = await estimate(inputs, { regex: "\\s*\\S+", vocabSize: 300, probeSize: 3e4 });
    expect(result.bytes.expected / truthOf(parts).bytes).toBeCloseTo(1, 1);
  });

  it("that holds no words is refused", async () => {
    await expect(
      estimate([corpus], { ...byLines, where: "$bytes > 100000", probeSize: 1e4 }),
    ).rejects.toMatchObject({ code: "EMPTY_INPUT", hint: expect.stringContaining("`probeSize`") });
  });
});

describe("figures are exact", () => {
  const few = lines.slice(-3000);

  it("for a corpus that is smaller than the sample, in any mix of formats", async () => {
    const inputs = [
      file("small.txt", few.slice(0, 1000).join("")),
      file("small.jsonl.gz", gzipSync(records.slice(-2000).join(""))),
    ];
    const result = await estimate(inputs, { ...options, documents: "lines" });
    expect(result.isExact).toBe(true);
    for (const [name, real] of Object.entries(truthOf(few)))
      expect(result[name]).toEqual({ low: real, expected: real, high: real });
  });

  it("for counts files, whose words are not counted twice beside text", async () => {
    const counts = join(folder, "some.counts");
    const counted = file("counted.txt", few.slice(0, 2000).join(""));
    await countCorpus([counted], counts, { pattern: "whitespace", documents: "lines" });
    const rest = file("rest.txt", few.slice(2000).join(""));
    const reading = { vocabSize: 300, documents: "lines" };
    expectForecast(await estimate([counts], reading), truthOf(few.slice(0, 2000)), 0);
    expectForecast(await estimate([counts, rest], reading), truthOf(few), 0);
  });
});

it("a cluster takes more disk for the same words, and cannot split a stream", async () => {
  const sharded = { ...byLines, shardSize: 1e5, threads: 1 };
  const one = await estimate([corpus], sharded);
  const many = await estimate([corpus], { ...sharded, worldSize: 8 });
  expect(many.machines).toBe(8);
  expect(many.distinctWords).toEqual(one.distinctWords);
  expect(many.diskBytes.expected).toBeGreaterThan(1.2 * one.diskBytes.expected);
  const stream = await estimate([file("one.gz", gzipSync("a b"))], { ...options, worldSize: 8 });
  expect(stream.notes).toEqual(["The corpus has work for only 1 of the 8 machines"]);
});

it("stops on a signal, and refuses wrong options", async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("stopped"));
  const { signal } = controller;
  await expect(estimate([corpus], { ...byLines, signal, onProgress })).rejects.toThrow("stopped");
  await expect(estimate([corpus], { probeSize: 0 })).rejects.toThrow("`probeSize`");
  await expect(estimate([corpus], { worldSize: 1.5 })).rejects.toThrow("`worldSize`");
});

describe("the fit", () => {
  it("allows for the passes of superwords", async () => {
    using _ = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(1e8);
    const least = async (more) =>
      (await estimate([corpus], { ...byLines, ...more })).fit.leastBytes.low;
    expect(await least({ superwords: 20 })).toBeGreaterThan((await least({})) + 2e7);
  });

  it("offers no sample that would keep hardly a document", async () => {
    using _ = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(1e8);
    const words = (first) =>
      Array.from(
        { length: 20_000 },
        (_, i) => `${(first + i).toString(36)}${"z".repeat(200)}\n`,
      ).join("");
    const files = [0, 1e6, 2e6].map((first) => file(`long-${first}.txt`, words(first)));
    const given = { ...options, threads: 1, probeSize: 1e6 };
    const { neededBytes } = (await estimate(files, given)).fit;
    const sampleOf = async (documents) =>
      (await estimate(files, { ...given, documents, memory: neededBytes.high - 1e7 })).fit.sample;
    expect(await sampleOf("lines")).toBeLessThan(1);
    expect(await sampleOf("file")).toBeUndefined();
  });
});
