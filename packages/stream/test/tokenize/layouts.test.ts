import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readDocuments, tokenizeCorpus } from "../../dist/index.js";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { textsOf } from "../texts-of.ts";

const [BOS, EOS] = [0, 1];
const tokenizer = await train([madeUpText(200)], {
  vocabSize: 400,
  bosToken: "<s>",
  eosToken: "</s>",
});
const EXTENSIONS = { raw: "bin", megatron: "bin", llmc: "bin", datatrove: "ds" };

const numbers = (type, bytes) => [...new type(new Uint8Array(bytes).buffer)].map(Number);
const cutAt = (ids, ends) => ends.map((end, i) => ids.slice(ends[i - 1] ?? 0, end));

/** Each layout's documents, read as its own trainer reads them. */
const READERS = {
  raw: (file) =>
    cutAt(
      numbers(Uint16Array, readFileSync(file)),
      numbers(BigUint64Array, readFileSync(file.replace(/bin$/, "offsets.bin"))).slice(1),
    ),
  megatron(file) {
    const [ids, index] = [file, file.replace(/bin$/, "idx")].map((name) => readFileSync(name));
    expect(index.toString("latin1", 0, 18)).toBe("MMIDIDX\0\0\x01\0\0\0\0\0\0\0\x08");
    const [count, bounds] = numbers(BigUint64Array, index.subarray(18, 34));
    const lengths = numbers(Int32Array, index.subarray(34, 34 + 4 * count));
    const rest = numbers(BigInt64Array, index.subarray(34 + 4 * count));
    expect(rest.slice(count)).toEqual([...Array(bounds).keys()]);
    expect(bounds).toBe(count + 1);
    return lengths.map((n, i) => numbers(Uint16Array, ids.subarray(rest[i], rest[i] + 2 * n)));
  },
  llmc(file) {
    const bytes = readFileSync(file);
    const ids = numbers(Uint16Array, bytes.subarray(1024));
    expect(numbers(Int32Array, bytes.subarray(0, 16))).toEqual([20240520, 1, ids.length, 0]);
    return cutAt(
      ids,
      ids.flatMap((id, i) => (id === EOS ? [i + 1] : [])),
    );
  },
  datatrove(file) {
    const ids = numbers(Uint16Array, readFileSync(file));
    const [name, count] = readFileSync(`${file}.metadata`, "utf8").split("\n");
    expect([name.split("|")[1], count]).toEqual(["2", `${ids.length}`]);
    return cutAt(ids, numbers(BigUint64Array, readFileSync(`${file}.index`)));
  },
};

function corpus(seed = 0) {
  const text = (size) => `${madeUpText(size + seed)}\n\n${madeUpText(2)}\nend\n`;
  const records = [1, 9, 2, 30].map((size) => `${JSON.stringify({ text: text(size) })}\n`).join("");
  return scratchFolder({
    "a.txt": text(25),
    "b.jsonl": records,
    "c.txt": "x",
    "d.txt.gz": gzipSync(text(20)),
    "e.txt": text(12),
  });
}

const visibleFiles = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .map((name) => [name, readFileSync(join(folder, name), "base64")]),
  );

const cuts = {
  shardSize: fc.integer({ min: 150, max: 900 }),
  chunkSize: fc.integer({ min: 30, max: 300 }),
};

describe("token files", () => {
  it("hold each document once, in order, in every layout, file size and number of ranks", async () => {
    const shape = fc.record({
      ...cuts,
      layout: fc.constantFrom(...Object.keys(READERS)),
      documents: fc.constantFrom("file", "lines", "paragraphs"),
      fileTokens: fc.option(fc.integer({ min: 100, max: 2000 }), { nil: undefined }),
      worldSize: fc.constantFrom(undefined, 2, 5),
      prependBos: fc.boolean(),
      appendEos: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(fc.nat(9), shape, async (seed, given) => {
        const { layout, fileTokens, worldSize, prependBos } = given;
        const options = { ...given, appendEos: given.appendEos || layout === "llmc", threads: 1 };
        const [input, out] = [corpus(seed), scratchFolder()];
        const output = join(out, `t.${EXTENSIONS[layout]}`);
        const ranks = [];
        for (let rank = (worldSize ?? 1) - 1; rank >= 0; rank--) {
          const place = { ...options, rank: worldSize && rank };
          ranks.unshift(await tokenizeCorpus(tokenizer, [input], output, place));
        }
        const [expected, texts] = [[], []];
        for await (const { text } of readDocuments([input], options)) {
          texts.push(text);
          const ids = [...tokenizer.encode(text)];
          expected.push([
            ...(prependBos ? [BOS] : []),
            ...ids,
            ...(options.appendEos ? [EOS] : []),
          ]);
        }
        const byRank = ranks.map(({ idFiles }) => idFiles.map(READERS[layout]));
        expect(byRank.flat(2)).toEqual(expected);
        expect(JSON.parse(readFileSync(`${output}.json`, "utf8"))).toMatchObject({
          version: layout === "raw" && !fileTokens && !worldSize ? 1 : 2,
          tokens: expected.flat().length,
          documents: expected.length,
          bytes: Buffer.byteLength(texts.join("")),
        });
        for (const files of fileTokens ? byRank : []) {
          for (const file of files)
            expect(file.slice(0, -1).flat().length).toBeLessThan(fileTokens);
          for (const file of files.slice(0, -1))
            expect(file.flat().length).toBeGreaterThanOrEqual(fileTokens);
        }
      }),
      { numRuns: 12 },
    );
  });

  it("begin with BOS where a rank starts inside the last record of a file", async () => {
    const record = JSON.stringify({ text: madeUpText(9) });
    const input = scratchFolder({ "a.jsonl": `${record}\n`, "b.txt": "x" });
    const options = { prependBos: true, shardSize: 100, rank: 1, worldSize: 2, threads: 1 };
    const { files } = await tokenizeCorpus(tokenizer, [input], `${scratchFolder()}/t.bin`, options);
    expect(READERS.raw(files.ids)).toEqual([[BOS, ...tokenizer.encode("x")]]);
  });

  it("resume where a failure stopped them, under other shards, and end as if undisturbed", async () => {
    const shape = fc.record({ before: fc.record(cuts), after: fc.record(cuts), at: fc.nat() });
    const input = corpus();
    const options = { documents: "lines", fileTokens: 200, prependBos: true, threads: 1 };
    const whole = scratchFolder();
    const { idFiles, bytes } = await tokenizeCorpus(
      tokenizer,
      [input],
      join(whole, "t.bin"),
      options,
    );
    const reused = [];
    await fc.assert(
      fc.asyncProperty(shape, async ({ before, after, at }) => {
        // A folder in a file's place fails the run just there.
        const name = `t-${String(1 + (at % (idFiles.length - 1))).padStart(5, "0")}.bin`;
        const out = scratchFolder({ [`${name}/in the way`]: "" });
        const run = (more) =>
          tokenizeCorpus(tokenizer, [input], join(out, "t.bin"), { ...options, ...more });
        await expect(run(before)).rejects.toMatchObject({ code: "WRITE_FAILED" });
        rmSync(join(out, name), { recursive: true });
        const summary = await run(after);
        expect(visibleFiles(out)).toEqual(visibleFiles(whole));
        expect(summary.bytes).toBe(bytes);
        reused.push(summary.bytesReused);
      }),
      { numRuns: 5 },
    );
    expect(Math.max(...reused)).toBeGreaterThan(0);
  });

  it("are made again when an input, an option or one of them has changed", async () => {
    const [input, out] = [corpus(), scratchFolder()];
    const warnings = [];
    const onProgress = (event) => event.type === "warning" && warnings.push(event.message);
    const reusedShare = async (options = {}) => {
      const given = { documents: "lines", fileTokens: 500, onProgress, ...options };
      const { bytesReused, bytes } = await tokenizeCorpus(
        tokenizer,
        [input],
        join(out, "t.bin"),
        given,
      );
      return bytesReused / bytes;
    };
    expect([await reusedShare(), await reusedShare()]).toEqual([0, 1]);
    rmSync(join(out, "t-00001.offsets.bin"));
    expect(await reusedShare()).toBe(0);
    writeFileSync(join(input, "c.txt"), "y");
    expect(await reusedShare()).toBe(0);
    expect(warnings).toEqual([]);
    expect(await reusedShare({ fileTokens: 1e6 })).toBe(0);
    expect(warnings).toEqual([
      expect.stringMatching(/an earlier run left .*t-00001\.bin and \d+ more/),
    ]);
  });

  it("are named when one file takes their place, and no other layout's index stays beside it", async () => {
    const [input, out] = [corpus(), scratchFolder()];
    const warningsOf = async (options) =>
      (await tokenizeCorpus(tokenizer, [input], join(out, "t.bin"), options)).warnings;
    await warningsOf({ layout: "megatron", fileTokens: 1e6 });
    expect(await warningsOf({ layout: "megatron" })).toEqual([
      expect.stringMatching(/an earlier run left .*t-00000\.bin and 1 more/),
    ]);
    expect(await warningsOf({})).toContainEqual(expect.stringMatching(/t\.idx is .* t\.idx\.old$/));
    await warningsOf({ layout: "llmc" });
    expect(readdirSync(out).filter((name) => name.startsWith("t."))).toEqual([
      "t.bin",
      "t.bin.json",
      "t.idx.old",
      "t.offsets.bin.old",
    ]);
  });

  it.for([undefined, 3])("keep the held-out documents apart, on %s ranks", async (worldSize) => {
    const [input, out] = [corpus(), scratchFolder()];
    const options = { documents: "lines", layout: "datatrove", holdout: 0.3, shardSize: 300 };
    const [kept, held] = [[], []];
    for (let rank = 0; rank < (worldSize ?? 1); rank++) {
      const place = { ...options, rank: worldSize && rank, worldSize };
      const { idFiles, holdout } = await tokenizeCorpus(tokenizer, [input], `${out}/t.ds`, place);
      kept.push(...idFiles.flatMap(READERS.datatrove).map((ids) => tokenizer.decode(ids)));
      held.push(...holdout.idFiles.flatMap(READERS.datatrove).map((ids) => tokenizer.decode(ids)));
    }
    expect(kept).toEqual(await textsOf(input, options));
    expect(held).toEqual(
      (await textsOf(input, { documents: "lines" })).filter((t) => !kept.includes(t)),
    );
    expect(JSON.parse(readFileSync(`${out}/t.val.ds.json`, "utf8")).documents).toBe(held.length);
  });

  // Megatron's IndexedDataset and datatrove's DatatroveFileDataset have read these very files.
  it.for(["megatron.bin", "datatrove.ds"])("of version 2 are written as %s was", async (name) => {
    const input = scratchFolder({ "a.txt": "to be\nor not\nto be\n" });
    const [bytes, out] = [
      await train(["a"], { vocabSize: 257, eosToken: "</s>" }),
      scratchFolder(),
    ];
    const options = { documents: "lines", appendEos: true, layout: name.split(".")[0] };
    await tokenizeCorpus(bytes, [input], join(out, name), options);
    const fixtures = visibleFiles(join(import.meta.dirname, "fixtures"));
    expect(fixtures).toMatchObject(visibleFiles(out));
  });

  it("resume from a journal of version 1", async () => {
    const [input, out] = [scratchFolder({ "a.txt": "to be\nor not\nto be\n" }), scratchFolder()];
    const bytes = await train(["a"], { vocabSize: 256 });
    const options = { documents: "lines", fileTokens: 5, layout: "llmc" };
    const run = () => tokenizeCorpus(bytes, [input], join(out, "t.bin"), options);
    await run();
    const [whole, journal] = [visibleFiles(out), join(out, ".t.bin.00000.journal")];
    // The hash of the inputs holds their location, which differs from run to run.
    const { inputs } = JSON.parse(readFileSync(journal, "utf8"));
    const saved = readFileSync(join(import.meta.dirname, "fixtures/version-1.journal"), "utf8");
    writeFileSync(journal, JSON.stringify({ ...JSON.parse(saved), inputs }));
    writeFileSync(join(out, "t-00000.bin"), "kept");
    rmSync(join(out, "t-00002.bin"));
    await run();
    expect(visibleFiles(out)).toEqual({ ...whole, "t-00000.bin": btoa("kept") });
  });

  it("index more documents than are held in memory", async () => {
    const input = scratchFolder({ "a.txt": "a\nb b\n".repeat(40_000) });
    const options = { documents: "lines", layout: "megatron" };
    const { files } = await tokenizeCorpus(
      tokenizer,
      [input],
      join(scratchFolder(), "t.bin"),
      options,
    );
    const decoded = READERS.megatron(files.ids).map((ids) => tokenizer.decode(ids));
    expect(decoded.join("|")).toBe(Array(40_000).fill("a\n|b b\n").join("|"));
  });

  it("come with a warning when a special token was encoded as plain text", async () => {
    const input = scratchFolder({ "a.txt": "one</s>two" });
    const warningsOf = async (options) => {
      const warnings = [];
      const onProgress = (event) => event.type === "warning" && warnings.push(event.message);
      await tokenizeCorpus(tokenizer, [input], join(scratchFolder(), "t.bin"), {
        ...options,
        onProgress,
      });
      return warnings;
    };
    expect(await warningsOf({})).toEqual([expect.stringContaining('"</s>"')]);
    expect(await warningsOf({ allowSpecial: true })).toEqual([]);
  });

  it.for([
    ["t.bin", { layout: "datatrove" }, /name the output NAME\.ds/],
    ["t.bin", { layout: "megatron", dtype: "uint32" }, /pass `dtype: "uint16"`/],
    ["t.bin", { bosToken: "<s>" }, /add `prependBos`/],
    ["t.bin", { rank: 1 }, /give both/],
  ])("refuse %s with %o", async ([name, options, hint]) => {
    const call = tokenizeCorpus(tokenizer, [corpus()], join(scratchFolder(), name), options);
    await expect(call).rejects.toMatchObject({
      code: "INVALID_OPTION",
      hint: expect.stringMatching(hint),
    });
  });
});
