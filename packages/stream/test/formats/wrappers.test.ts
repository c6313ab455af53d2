import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { compress } from "zstd-napi";
import { collect, documentsOf, planFile } from "../read/collect.ts";
import { failure, fixture, jsonLines, readAll, saved, textsOf } from "./read-all.ts";

const TEXTS = ["one é", "two\n", "three 😀"];
const parts = [TEXTS.slice(0, 2), TEXTS.slice(2)].map((texts) =>
  Buffer.from(jsonLines(texts.map((text) => ({ text })))),
);
const zstd = (bytes: Buffer) => compress(bytes, { checksumFlag: true });

describe.each([
  ["a.gz", Buffer.concat(parts.map((part) => gzipSync(part))), 1],
  ["a.zst", Buffer.concat(parts.map(zstd)), 1],
  ["a.xz", fixture("two-streams.jsonl.xz"), 2],
  ["a.bz2", fixture("two-streams.jsonl.bz2"), 1],
])("%s of two members", (name, content, cutsBetweenMembers) => {
  test("is read whole, in chunks of any size", async () => {
    const file = await planFile(saved("misnamed.csv", content));
    for (const chunkBytes of [1, 7, 4096]) {
      expect(documentsOf(await collect(file, {}, { chunkBytes }))).toEqual(TEXTS);
    }
  });

  test("is refused wherever it is cut, but between its members", async () => {
    const accepted = [];
    for (let length = 1; length < content.length; length++) {
      await textsOf(name, content.subarray(0, length), { onError: "skip" }).then(
        (texts) => accepted.push(texts),
        (error) => expect(error.code, `at ${length}`).toBe("CORRUPT_FILE"),
      );
    }
    expect(accepted).toEqual(Array(cutsBetweenMembers).fill(TEXTS.slice(0, 2)));
  });

  test("is refused with a flipped bit, or with something after it", async () => {
    const flipped = content.map((byte, at) => (at === 30 ? byte ^ 4 : byte));
    for (const bad of [flipped, Buffer.concat([content, Buffer.from("\0\0\0\0more")])]) {
      await expect(textsOf(name, bad)).rejects.toMatchObject({ code: "CORRUPT_FILE" });
    }
  });
});

test("large streams come out as they went in", async () => {
  const text = Array.from({ length: 300_000 }, (_, i) => `${(i * i) % 9973} `).join("");
  for (const pack of [gzipSync, zstd]) {
    expect((await textsOf("a", pack(Buffer.from(text))))[0] === text).toBe(true);
  }
  const lines = Array.from({ length: 45_000 }, (_, i) => `${i + 1}`.replace(/.*(..)$/, "line $1"));
  const [read] = await textsOf("a.bz2", fixture("blocks.txt.bz2"));
  expect(read === `${lines.join("\n")}\n`).toBe(true);
});

test("zstd may start with a skippable frame, and gzip may end in zeros", async () => {
  expect(await textsOf("a.zst", fixture("pzstd.jsonl.zst"))).toEqual(TEXTS);
  const padded = Buffer.concat([gzipSync(Buffer.concat(parts)), Buffer.alloc(600_000)]);
  expect(await textsOf("a.gz", padded)).toEqual(TEXTS);
});

test("xz with a check that cannot be verified is refused, and not called damaged", async () => {
  await expect(textsOf("a.xz", fixture("sha256.jsonl.xz"))).rejects.toMatchObject(
    failure("UNSUPPORTED", "SHA-256"),
  );
});

describe.each(["mixed-gnu.tar.gz", "mixed-pax.tgz", "mixed.zip", "mixed-64.zip"])("%s", (name) => {
  test("gives each member in its own format, and says what it left out", async () => {
    const { documents, texts, notes } = await readAll(saved(name, fixture(name)));
    expect(texts).toEqual([...TEXTS, "four", "five"]);
    expect(new Set(documents.map(({ place }) => place)).size).toBe(5);
    expect(notes).toMatch(/Left out 2 hidden files or folders: .*__MACOSX/);
    for (const member of ["README.md", "logo.png", "link.txt", "empty.txt"]) {
      expect(notes).toMatch(new RegExp(`Left out 1 .*${name}/corpus/${member}`));
    }
  });

  test("can lie in other layers, up to eight in all", async () => {
    const wrapped = (layers: number) => (layers ? gzipSync(wrapped(layers - 1)) : fixture(name));
    expect(await textsOf("a", wrapped(5))).toHaveLength(5);
    await expect(textsOf("a", wrapped(8))).rejects.toMatchObject(
      failure("LIMIT_EXCEEDED", "8 layers"),
    );
  });
});

test("a folder's long name does not pass to the next member of an incremental tar", async () => {
  const entry = (type: string, name: string, content: string) => {
    const blocks = Buffer.alloc(1024);
    blocks.write(name);
    blocks.write(content.length.toString(8), 124);
    blocks.write(`        ${type}`, 148);
    blocks.write(`${blocks.reduce((sum, byte) => sum + byte).toString(8)}\0`, 148);
    blocks.write(content, 512);
    return blocks;
  };
  const tar = Buffer.concat([
    entry("L", "././@LongLink", `.cache/${"long".repeat(30)}/`),
    entry("D", ".cache/long", "\0"),
    entry("0", "a.csv", "id,text\n1,one\n"),
    Buffer.alloc(1024),
  ]);
  expect(await textsOf("a.tar", tar)).toEqual(["one"]);
});

test("an archive that is cut short is refused, even between two members", async () => {
  const tar = gunzipSync(fixture("mixed-gnu.tar.gz"));
  const lastMemberEnd = tar.lastIndexOf("five") + 512;
  const zip = fixture("mixed.zip");
  const cut = [
    ...Array.from({ length: lastMemberEnd / 256 }, (_, i) => [
      "a.tar",
      tar.subarray(0, 256 * (i + 1)),
    ]),
    ...[3, 100, zip.length - 1].map((length) => ["a.zip", zip.subarray(0, length)]),
  ];
  for (const [name, content] of cut) {
    await expect(textsOf(name, content)).rejects.toMatchObject({ code: "CORRUPT_FILE" });
  }
});

test("a zip member that is damaged or encrypted is refused by name", async () => {
  const zip = fixture("mixed.zip");
  zip.write("hive", zip.indexOf("five"));
  await expect(textsOf("a.zip", zip)).rejects.toMatchObject(
    failure("CORRUPT_FILE", "corpus/z.txt"),
  );
  await expect(textsOf("a.zip", fixture("encrypted.zip"))).rejects.toMatchObject(
    failure("UNSUPPORTED", "corpus/z.txt is encrypted"),
  );
});

test("padding, a large dictionary and a split zip of one part are no damage", async () => {
  const padded = (name: string) => Buffer.concat([fixture(name), Buffer.alloc(10_240)]);
  expect(await textsOf("a.bz2", padded("two-streams.jsonl.bz2"))).toEqual(TEXTS);
  for (const name of ["mixed.zip", "mixed-64.zip"]) {
    expect(await textsOf("a.zip", padded(name))).toHaveLength(5);
  }
  for (const name of ["large-dictionary.txt.xz", "one-part.zip"]) {
    expect(await textsOf(name, fixture(name))).toEqual(["hello world\n".repeat(50)]);
  }
});

test.each(["mixed.zip", "mixed-64.zip"])("%s joined to another is refused", async (name) => {
  for (const first of [name, "one-part.zip"]) {
    await expect(
      textsOf("a.zip", Buffer.concat([fixture(first), fixture(name)])),
    ).rejects.toMatchObject(failure("CORRUPT_FILE", "follows another"));
  }
});

test("the first of a zip's several parts is not called damaged", async () => {
  await expect(textsOf("a.z01", fixture("one-part.zip").subarray(0, 80))).rejects.toMatchObject(
    failure("UNSUPPORTED", "one part of a split zip"),
  );
});
