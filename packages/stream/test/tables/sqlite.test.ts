import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import { collect, documentsOf, planFile, read, unpackedPlan } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";

function database(sql: string) {
  const path = join(scratchFolder(), "my data é?#%41.db");
  const writer = new Database(path);
  onTestFinished(() => void writer.close());
  writer.exec(sql);
  return { path, writer };
}

const texts = async (path: string, options = {}) => documentsOf(await read(path, options));

const SQUARES = `CREATE TABLE docs(rowid, text TEXT);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
  INSERT INTO docs(oid, rowid, text) SELECT i * i - 50, 7, 'document ' || i FROM n;`;
const TWO = `CREATE TABLE "a ""b"""(text PRIMARY KEY) WITHOUT ROWID; CREATE TABLE c(n, body);
  INSERT INTO "a ""b""" VALUES ('one'); INSERT INTO c VALUES (9007199254740993, 'two'), (2, NULL);`;

test("a table is sharded by rowid, with gaps, and with a column of that name", async () => {
  const { path } = database(SQUARES);
  const { files, shards } = await unpackedPlan([path], readSettings(), { shardSize: 2000 });
  expect(shards.length).toBeGreaterThan(5);
  const ranges = shards.map((shard) => shard.range);
  const batches = await collect(files[0], {}, { places: true, chunkBytes: 200 }, ranges);
  const numbers = Array.from({ length: 500 }, (_, i) => i + 1);
  expect(documentsOf(batches)).toEqual(numbers.map((n) => `document ${n}`));
  expect(batches.flatMap((batch) => batch.places)).toEqual(numbers.map((n) => n * n - 1));
  expect(batches.slice(1).map((b) => b.range[0])).toEqual(
    batches.slice(0, -1).map((b) => b.range[1]),
  );
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test("one of several tables must be chosen, by name or by a query", async () => {
  const { path } = database(TWO);
  await expect(planFile(path)).rejects.toThrow('tables here: "a \\"b\\"", c');
  expect(await texts(path, { table: 'a "b"' })).toEqual(["one"]);
  expect(await texts(path, { query: "SELECT upper(body) FROM c; -- all" })).toEqual(["TWO"]);
  expect(await read(path, { table: "C" }, { fields: "all" })).toMatchObject([
    { records: [{ n: 9007199254740993n, body: "two" }], skipped: 1 },
  ]);
});

test.each(["DELETE FROM c RETURNING body", "SELECT 1; DROP TABLE c", "SELECT nothing FROM c"])(
  "the query %s is refused, and changes nothing",
  async (query) => {
    const { path } = database(TWO);
    const before = readFileSync(path);
    await expect(planFile(path, { query })).rejects.toMatchObject({ code: "INVALID_OPTION" });
    expect(readFileSync(path).equals(before)).toBe(true);
  },
);

test("rows in a write-ahead log are read, and a write to it makes another version", async () => {
  const { path, writer } = database(`PRAGMA journal_mode = WAL; CREATE TABLE t(text);
    INSERT INTO t VALUES ('logged')`);
  expect(await texts(dirname(path))).toEqual(["logged"]);
  const before = await planFile(path);
  expect((await planFile(path)).version).toBe(before.version);
  writer.exec("UPDATE t SET text = 'edited'");
  expect((await planFile(path)).version).not.toBe(before.version);
  await expect(collect(before)).rejects.toThrow("changed while it was read");
});

test("bad bytes and numbers name their row, and follow --on-error", async () => {
  const { path } = database(`CREATE TABLE t(text, other);
    INSERT INTO t VALUES ('a', CAST(x'ff' AS TEXT)), (CAST(x'62ff' AS TEXT), ''), (3, '')`);
  await expect(read(path)).rejects.toThrow("rowid 2: some bytes are not valid UTF-8");
  expect(await read(path, { onError: "replace" }, { fields: ["other"] })).toMatchObject([
    {
      texts: ["a", "b\uFFFD"],
      records: [{ other: "\uFFFD" }, { other: "" }],
      repaired: 1,
      skipped: 1,
    },
  ]);
});

test("a compressed UTF-16 database is read, and a truncated one is not", async () => {
  const { path } = database(`PRAGMA encoding = 'UTF-16le'; ${SQUARES}`);
  const bytes = readFileSync(path);
  writeFileSync(`${path}.gz`, gzipSync(bytes));
  expect((await texts(`${path}.gz`)).at(-1)).toBe("document 500");
  truncateSync(path, bytes.length - 10);
  await expect(planFile(path)).rejects.toMatchObject({ code: "CORRUPT_FILE" });
});
