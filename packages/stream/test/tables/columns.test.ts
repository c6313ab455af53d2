import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC, utf8 } from "@uwdata/flechette";
import fc from "fast-check";
import { parquetMetadata } from "hyparquet";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { END, type Range } from "../../src/corpus/files/ranges.ts";
import { inspectPath } from "../../src/inspect-path.ts";
import { localStorage } from "../../src/storage/local/local-storage.ts";
import { trainCorpus } from "../../src/train-corpus.ts";
import { failure, readAll, saved } from "../formats/read-all.ts";
import { collect, documentsOf, planFile, read, unpackedPlan } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";

const fixture = (name: string) => join(import.meta.dirname, "fixtures", name);
const FILES = readdirSync(fixture(".")).filter(
  (name) => !/^(rows|bad|no-|damaged|lists|null-|run-|union)/.test(name),
);
const ROWS = String(readFileSync(fixture("rows.jsonl")))
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map((row) => ({
    ...row,
    id: BigInt(row.id) < 2n ** 53n ? Number(row.id) : BigInt(row.id),
    when: new Date(row.when),
  }));
const WITH_TEXT = ROWS.filter((row) => row.text);
const TEXTS = WITH_TEXT.map((row) => row.text);

describe.each(FILES)("%s, written by pyarrow", (name) => {
  test("any ranges and batch size give its texts, their rows, and the count of the rest", async () => {
    const file = await planFile(fixture(name));
    const cuts = fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { maxLength: 5 });
    const property = fc.asyncProperty(
      cuts,
      fc.integer({ min: 1, max: 400 }),
      async (at, chunkBytes) => {
        const bounds = [0, ...at.sort((a, b) => a - b), END];
        const ranges = bounds.slice(1).map((end, i): Range => [bounds[i], end]);
        const batches = await collect(file, {}, { places: true, chunkBytes }, ranges);
        expect(documentsOf(batches)).toEqual(TEXTS);
        expect(batches.flatMap((b) => b.places)).toEqual(WITH_TEXT.map((row) => ROWS.indexOf(row)));
        expect(batches.reduce((sum, b) => sum + b.skipped, 0)).toBe(ROWS.length - TEXTS.length);
        expect([0, ...batches.map((b) => b.range[1])]).toEqual([
          ...batches.map((b) => b.range[0]),
          END,
        ]);
      },
    );
    await fc.assert(property, { numRuns: 8 });
  });

  test("records keep dates, 64-bit integers, lists and null structs", async () => {
    const file = await planFile(fixture(name));
    const batches = await collect(file, {}, { fields: "all", chunkBytes: 100 }, [
      [0, 7],
      [7, END],
    ]);
    expect(batches.flatMap((batch) => batch.records)).toEqual(WITH_TEXT);
  });

  test("a nested field is the text, beside only the fields that are wanted", async () => {
    const batches = await read(fixture(name), { field: "meta.note" }, { fields: ["when"] });
    const rows = ROWS.filter((row) => row.meta?.note);
    expect(documentsOf(batches)).toEqual(rows.map((row) => row.meta.note));
    expect(batches.flatMap((batch) => batch.records)).toEqual(rows.map(({ when }) => ({ when })));
  });
});

describe.each(["snappy.parquet", "stream.arrow", "file-large-lz4.arrow"])("%s", (name) => {
  const bytes = readFileSync(fixture(name));

  test("is sharded at its groups, and known by its content even when compressed", async () => {
    const { shards } = await unpackedPlan([fixture(name)], readSettings(), { shardSize: 500 });
    expect(shards.map((shard) => shard.range[0])).toEqual([0, 10, 20]);
    expect(shards.reduce((sum, shard) => sum + shard.bytes, 0)).toBe(bytes.length);
    const folder = scratchFolder({ blob: gzipSync(bytes) });
    expect(documentsOf(await read(folder))).toEqual(TEXTS);
  });

  test("is never taken for a shorter file", async () => {
    const path = join(scratchFolder(), name);
    for (let length = bytes.length - 8; length > 0; length -= 24) {
      writeFileSync(path, bytes.subarray(0, length));
      await expect(read(path, { onError: "skip" })).rejects.toMatchObject({ code: "CORRUPT_FILE" });
    }
  });
});

test("with any byte changed, a file with checksums gives its own texts or an error", async () => {
  const bytes = readFileSync(fixture("snappy.parquet"));
  const folder = scratchFolder();
  for (let at = 0; at < bytes.length; at += 7) {
    const path = join(folder, `${at}.parquet`);
    writeFileSync(path, bytes.with(at, bytes[at] ^ (1 << (at % 8))));
    const result = await read(path, { field: "text" }).then(documentsOf, (error) => error.name);
    if (result !== "PairmillError") expect(result, `byte ${at}`).toEqual(TEXTS);
  }
});

test.each(["damaged-footer.arrow", "damaged-batch.arrow"])("%s is refused", async (name) => {
  await expect(read(fixture(name))).rejects.toMatchObject({ code: "CORRUPT_FILE" });
});

// pyarrow refuses each of these, which would otherwise give fewer documents.
test.each([
  ["stream-view-zstd.arrow", 13128],
  ["stream-dictionary.arrow", 2468],
  ["file-dictionary.arrow", 31104],
  ["null-struct.parquet", 1409],
  ["zstd.parquet", 2352],
])("%s is refused with bit %i flipped", async (name, bit) => {
  const bytes = readFileSync(fixture(name));
  bytes[bit >> 3] ^= 1 << (bit & 7);
  const path = join(scratchFolder({ [name]: bytes }), name);
  await expect(read(path)).rejects.toMatchObject({ code: "CORRUPT_FILE" });
});

test("with any bit of a page of deltas flipped, no text is lost", async () => {
  const [bytes, folder] = [readFileSync(fixture("lists/deltas.parquet")), scratchFolder()];
  const field = "model";
  const whole = documentsOf(await read(fixture("lists/deltas.parquet"), { field }));
  const [{ columns }] = parquetMetadata(new Uint8Array(bytes).buffer).row_groups;
  const { meta_data } = columns.find((each) => each.meta_data.path_in_schema[0] === field);
  const start = 8 * Number(meta_data.data_page_offset);
  for (let bit = start; bit < start + 8 * Number(meta_data.total_compressed_size); bit++) {
    const path = join(folder, `${bit}.parquet`);
    writeFileSync(path, bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7))));
    const result = await read(path, { field }).then(documentsOf, (error) => error.name);
    if (result !== "PairmillError") expect(result, `bit ${bit}`).toHaveLength(whole.length);
  }
});

test("the list of an Arrow file's batches is charged to the room", async () => {
  const room = { bytes: 1000, fixedBytes: 0, perByte: 1 };
  await expect(unpackedPlan([fixture("stream.arrow")], readSettings(), { room })).rejects.toThrow(
    "the list of its batches needs",
  );
});

test.each(["parquet", "arrow"])("bad bytes in %s follow --on-error", async (format) => {
  const path = fixture(`bad-bytes.${format}`);
  await expect(read(path)).rejects.toThrow(`bad-bytes.${format}, row 2: some bytes are not valid`);
  expect(await read(path, { onError: "skip" })).toMatchObject([
    { texts: ["good", "fine"], skipped: 2 },
  ]);
  expect(await read(path, { onError: "replace" })).toMatchObject([
    { texts: ["good", "caf\uFFFD", "\uFFFD au lait", "fine"], repaired: 2 },
  ]);
});

test.each(["parquet", "arrow"])("a null struct in %s is a record with no text", async (format) => {
  const options = { field: "doc.text", where: "doc.lang = en" };
  expect((await readAll(fixture(`null-struct.${format}`), options)).texts).toEqual(["hello"]);
});

test("Arrow's run-end encoding holds text", async () => {
  expect((await readAll(fixture("run-end.arrow"))).texts).toEqual(["a", "a", "b"]);
});

test.each([
  ["snappy.parquet", "snappy.parquet"],
  ["zstd.parquet", "bad-bytes.parquet"],
  ["bad-bytes.parquet", "zstd.parquet"],
  ["file-large-lz4.arrow", "file-large-lz4.arrow"],
  ["stream.arrow", "stream.arrow"],
  ["run-end.arrow", "file-dictionary.arrow"],
])("%s and %s, joined by cat, are refused", async (...names) => {
  const joined = Buffer.concat(names.map((name) => readFileSync(fixture(name))));
  await expect(planFile(saved("joined", joined))).rejects.toMatchObject(
    failure("CORRUPT_FILE", "holds several (Parquet|Arrow) files"),
  );
});

test("a record may hold Arrow's unions", async () => {
  const { documents } = await readAll(fixture("union.arrow"), { fields: ["sparse", "dense"] });
  expect(documents.map(({ fields }) => fields)).toEqual([
    { sparse: 1, dense: 3 },
    { sparse: "y", dense: "z" },
  ]);
});

test("Feather 1 is not called damaged", async () => {
  await expect(planFile(saved("a.feather", "FEA1\0\0\0\0FEA1"))).rejects.toMatchObject(
    failure("UNSUPPORTED", "version 1 of Feather"),
  );
});

test("a wrong column, or a table of pointers to text, is refused while planning", async () => {
  await expect(planFile(fixture("zstd.parquet"), { field: "body" })).rejects.toThrow(
    "fields here: id, text, when, meta.note, meta.tags",
  );
  await expect(planFile(fixture("stream.arrow"), { field: "meta.tags" })).rejects.toThrow(
    "not text",
  );
  await expect(planFile(fixture("no-content.parquet"))).rejects.toMatchObject({
    hint: expect.stringContaining("The Stack 2"),
  });
});

test("a few rows of a large batch cost little more than their own bytes", async () => {
  const text = Array.from({ length: 20_000 }, (_, n) => `row ${n} `.repeat(5));
  const table = tableFromArrays({ text }, { types: { text: utf8() } });
  const folder = scratchFolder({ "a.arrow": tableToIPC(table, { format: "file" }) as Uint8Array });
  const { files, shards } = await unpackedPlan([folder], readSettings(), { shardSize: 50_000 });
  expect(shards.length).toBeGreaterThan(3);
  const get = vi.spyOn(localStorage, "get");
  onTestFinished(() => get.mockRestore());
  const batches = await collect(files[0], {}, {}, [[15_000, 15_010]]);
  expect(documentsOf(batches)).toEqual(text.slice(15_000, 15_010));
  expect(get.mock.calls.reduce((sum, [, start = 0, end = 0]) => sum + end - start, 0)).toBeLessThan(
    1000,
  );
});

test("a compressed table is copied to tempDir, and the copy is removed", async () => {
  const folder = scratchFolder({ "a.gz": gzipSync(readFileSync(fixture("snappy.parquet"))) });
  const tempDir = scratchFolder();
  // Nothing can be made below a file.
  vi.stubEnv("TMPDIR", join(folder, "a.gz", "below"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const options = { tempDir, where: "text ~ /[^]/", vocabSize: 260 };
  const { summary } = await trainCorpus([folder], options);
  expect(summary.documents).toBe(TEXTS.length);
  expect((await inspectPath(folder, { tempDir })).problems).toEqual([]);
  expect(readdirSync(tempDir)).toEqual([]);
});
