import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { wordSettings } from "@pairmill/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { twinWords } from "../../../core/test/twin/words.ts";
import { END, type Range } from "../../src/corpus/files/ranges.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { BAD, twinDocuments } from "../twin/documents.ts";
import { collect, documentsOf, planFile } from "./collect.ts";

const numRuns = Number(process.env.RUNS ?? 300);

const ATOMS = [
  ..."\n\n\n\n   \t\raabZ1.'/é中😀\0\u0301\u2028\u0085\uFEFF\uFFFD",
  ...["\n\n", "\r\n", "\n \n", "aba", "word ", "<|s|>", "a b", " ".repeat(20), "long".repeat(6)],
];
const BAD_UTF8 = [[0xff], [0x80], [0xc3], [0xe4, 0xb8], [0xf0, 0x9f], [0xed, 0xa0], [0xc0, 0xaf]];

const ENCODINGS = {
  "utf-8": { encode: (text) => Buffer.from(text), bad: BAD_UTF8 },
  "utf-16le": {
    encode: (text) => Buffer.from(text, "utf16le"),
    bad: [
      [0x3d, 0xd8],
      [0x00, 0xde],
    ],
  },
  "utf-16be": {
    encode: (text) => Buffer.from(text, "utf16le").swap16(),
    bad: [
      [0xd8, 0x3d],
      [0xde, 0x00],
    ],
  },
};

const optional = (...values) => fc.constantFrom(undefined, ...values);
const ordinaryAtom = { arbitrary: fc.constantFrom(...ATOMS), weight: 25 };

const cases = (encodings) =>
  fc.record({
    // A number picks bad bytes.
    atoms: fc.array(fc.oneof(ordinaryAtom, fc.nat(6)), { maxLength: 90, size: "max" }),
    encoding: fc.constantFrom(...encodings),
    hasBom: fc.boolean(),
    documents: fc.constantFrom("file", "lines", "paragraphs"),
    separator: fc.oneof(
      optional(),
      optional("<|s|>", "\n\n", "\n", "aa", "aba", " ", "\0", "中", "\n \n", "\uFFFD"),
    ),
    onError: fc.constantFrom("fail", "skip", "replace"),
    words: fc.record({
      pattern: fc.constantFrom("o200k", "gpt2", "cl100k", "qwen2", "whitespace"),
      normalize: optional("nfc", "nfkc"),
      specials: optional(["<|s|>", "a b"], ["\n\nword"], ["\uFFFDa "]),
    }),
    mayCut: fc.constantFrom(true, true, true, false),
    chunkSizes: fc.array(fc.constantFrom(1, 2, 3, 7, 16, 50, 4096), { minLength: 2, maxLength: 2 }),
    bounds: fc.uniqueArray(fc.integer({ min: 1, max: 330 }), { maxLength: 40, size: "max" }),
  });

/** Writes a case's file, and gives its text as the twin takes it. */
function writeCase(path, { atoms, encoding, hasBom, onError }) {
  const { encode, bad } = ENCODINGS[encoding];
  const kept = atoms.filter((atom) => onError !== "fail" || typeof atom === "string");
  const bytesOf = (replacement) =>
    Buffer.concat(
      [hasBom ? "\uFEFF" : "", ...kept].map((atom) =>
        typeof atom === "string"
          ? encode(atom.replace("\uFFFD", replacement))
          : Buffer.from(bad[atom % bad.length]),
      ),
    );
  writeFileSync(path, bytesOf("\uFFFD"));
  const decoded = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytesOf("§"));
  return decoded.replaceAll("\uFFFD", BAD).replaceAll("§", "\uFFFD");
}

/** Runs `check` on random files, with a way to read any of their ranges. */
async function forAllFiles(encodings, check) {
  const path = join(scratchFolder(), "corpus.txt");
  const property = fc.asyncProperty(cases(encodings), async (given) => {
    const { documents, separator, onError, encoding, mayCut, words } = given;
    const text = writeCase(path, given);
    fc.pre(text !== "" && text !== "\uFEFF");
    const options = { documents, separator, onError, encoding, format: "text" };
    const file = await planFile(path, options);
    const cutFor = mayCut ? wordSettings(words) : null;
    const read = (ranges, needs) => collect(file, options, { cutFor, ...needs }, ranges);
    await check({ ...given, read, twin: twinDocuments(text, options) });
  });
  await fc.assert(property, { numRuns });
}

function rangesBetween(bounds): Range[] {
  const starts = [0, ...bounds].sort((a, b) => a - b);
  return starts.map((start, i) => [start, starts[i + 1] ?? END]);
}

const total = (batches, count) => batches.reduce((sum, batch) => sum + count(batch), 0);

function expectToMatchTwin(batches, { twin, words, onError, mayCut }) {
  expect(documentsOf(batches)).toEqual(twin.documents);
  const pieces = batches.flatMap((batch) => batch.texts);
  if (mayCut) expect(twinWords(pieces, words)).toEqual(twinWords(twin.documents, words));
  else expect(pieces).toEqual(twin.documents);
  expect(total(batches, (batch) => batch.texts.length - batch.open)).toBe(twin.documents.length);
  expect(total(batches, (batch) => batch.skipped)).toBe(onError === "skip" ? twin.badLines : 0);
  const repaired = total(batches, (batch) => batch.repaired);
  if (onError === "replace") expect(repaired).toBeGreaterThanOrEqual(twin.badLines);
  else expect(repaired).toBe(0);

  const bounds = batches.map((batch) => batch.range);
  expect(bounds.map(([start]) => start)).toEqual([0, ...bounds.slice(0, -1).map(([, end]) => end)]);
  expect(bounds.at(-1)[1]).toBe(END);
  expect(bounds.filter(([start, end]) => start >= end)).toEqual([]);
}

const FILES = [
  ["a seekable file", ["utf-8"]],
  ["a file that cannot be seeked", ["utf-16le", "utf-16be"]],
];

test.each(FILES)("any ranges and chunks of %s give the twin's words", async (_, encodings) => {
  await forAllFiles(encodings, async (given) => {
    // Two readers with different chunks take turns, and must agree on every bound.
    const ranges = rangesBetween(given.bounds);
    const halves = await Promise.all(
      given.chunkSizes.map((chunkBytes, half) =>
        given.read(
          ranges.filter((_, i) => i % 2 === half),
          { chunkBytes },
        ),
      ),
    );
    const batches = halves.flat().sort((a, b) => a.range[0] - b.range[0]);
    expectToMatchTwin(batches, given);
    expect(batches.map(({ range }) => range[0])).toEqual(expect.arrayContaining(given.bounds));
  });
});

test.each(FILES)("reading %s resumes from the end of any batch", async (_, encodings) => {
  await forAllFiles(encodings, async (given) => {
    const [before, after] = given.chunkSizes;
    const all = await given.read([[0, END]], { chunkBytes: before });
    const done = all.slice(0, (given.bounds[0] ?? 1) % all.length);
    const rest = await given.read([[done.at(-1)?.range[1] ?? 0, END]], { chunkBytes: after });
    expectToMatchTwin([...done, ...rest], given);
  });
});

test("documents have the same places however the file is cut", async () => {
  await forAllFiles(["utf-8", "utf-16le"], async ({ read, bounds, chunkSizes, twin }) => {
    const [whole] = await read([[0, END]], { places: true });
    const parts = await read(rangesBetween(bounds), { places: true, chunkBytes: chunkSizes[0] });
    expect(parts.flatMap((batch) => batch.texts)).toEqual(twin.documents);
    expect(parts.flatMap((batch) => batch.places)).toEqual(whole.places);
    expect(new Set(whole.places).size).toBe(twin.documents.length);
  });
});

test("a stream can show that it is reading past what is not wanted", async () => {
  await forAllFiles(["utf-16le"], async (given) => {
    const all = await given.read([[0, END]], { chunkBytes: 1 });
    const [start] = all.at(-1).range;
    const rest = await given.read([[start, END]], { chunkBytes: 1, showsSkipping: true });
    expect(rest.map(({ range, texts }) => [range, texts])).toEqual([
      ...all.slice(0, -1).map(() => [[start, start], []]),
      [[start, END], all.at(-1).texts],
    ]);
  });
});
