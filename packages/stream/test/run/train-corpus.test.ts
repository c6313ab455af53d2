import { join } from "node:path";
import { train } from "@pairmill/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { awkwardText } from "../../../core/test/twin/awkward.ts";
import { twinTrain } from "../../../core/test/twin/merges.ts";
import { twinWords } from "../../../core/test/twin/words.ts";
import { trainCorpus } from "../../dist/index.js";
import { scratchFolder } from "../scratch-folder.ts";
import { madeUpText } from "./corpus.ts";

const eventsOf = (events, type) => events.filter((event) => event.type === type);

describe("trainCorpus", () => {
  it("gives the slow twin's merges and totals at any thread count, shard size and chunk size", async () => {
    const shape = fc.record({
      pattern: fc.constantFrom("o200k", "cl100k", "qwen2", "gpt2", "whitespace", "deepseek3"),
      documents: fc.constantFrom("file", "lines"),
      threads: fc.integer({ min: 1, max: 3 }),
      shardSize: fc.integer({ min: 5, max: 200 }),
      chunkSize: fc.integer({ min: 1, max: 100 }),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(awkwardText, { minLength: 3, maxLength: 3 }),
        shape,
        async (texts, some) => {
          const contents = texts.map((text) => `Start ${text}`);
          const folder = scratchFolder(
            Object.fromEntries(contents.map((text, i) => [`${i}.txt`, text])),
          );
          const options = { ...some, specials: ["the"], vocabSize: 300, minFrequency: 1 };
          const documents =
            some.documents === "file"
              ? contents
              : contents.flatMap((text) => text.split(/(?<=\n)/));

          const { tokenizer, summary } = await trainCorpus([folder], options);
          const { vocab, merges } = tokenizer.toJSON().model;
          expect(merges.map((pair) => pair.map((token) => vocab[token]))).toEqual(
            twinTrain(documents, options).merges,
          );
          const words = twinWords(documents, options);
          expect(summary).toMatchObject({
            documents: documents.length,
            bytes: Buffer.byteLength(contents.join("")),
            words: words.length,
            distinctWords: new Set(words).size,
          });
        },
      ),
      { numRuns: 12 },
    );
  });

  it("shares a single line among threads, and its words among learners", async () => {
    const text = madeUpText(8000).replaceAll("\n", " ");
    const file = join(scratchFolder({ "line.txt": text }), "line.txt");
    const { tokenizer } = await trainCorpus([file], {
      vocabSize: 3000,
      threads: 3,
      shardSize: 50_000,
    });
    expect(tokenizer.toFiles()).toEqual((await train([text], { vocabSize: 3000 })).toFiles());
  });

  it("deals a file that cannot be seeked to its threads", async () => {
    const text = madeUpText(3000);
    const folder = scratchFolder({ "wide.txt": Buffer.from(`\ufeff${text}`, "utf16le") });
    const options = { vocabSize: 600, threads: 2, shardSize: 1000, chunkSize: 3000 };
    const { tokenizer, summary } = await trainCorpus([folder], options);
    expect(tokenizer.toFiles()).toEqual((await train([text], { vocabSize: 600 })).toFiles());
    expect(summary).toMatchObject({ documents: 1, bytes: Buffer.byteLength(text) });
  });

  it("blames minWordCount for a vocabulary that it leaves short", async () => {
    const events = [];
    const options = { minWordCount: 2, onProgress: (event) => events.push(event) };
    await trainCorpus([scratchFolder({ "a.txt": "a red red rod" })], options);
    expect(eventsOf(events, "warning")).toMatchObject([
      { hint: "add text, or lower `minWordCount`" },
    ]);
  });

  it("brings a worker's error back with its code and hint", async () => {
    const bad = Buffer.concat([Buffer.from(madeUpText(2000)), Buffer.of(0xff, 0x0a)]);
    await expect(
      trainCorpus([scratchFolder({ "a.txt": bad })], { threads: 2, shardSize: 5000 }),
    ).rejects.toMatchObject({
      name: "PairmillError",
      code: "INVALID_TEXT",
      message: expect.stringContaining("line 2,001"),
      hint: expect.stringContaining("`onError"),
    });
  });

  it("warns with the real size when the text runs out of pairs", async () => {
    const events = [];
    const options = { vocabSize: 9000, minFrequency: 1, onProgress: (event) => events.push(event) };
    const { tokenizer } = await trainCorpus([scratchFolder({ "a.txt": "red rod" })], options);
    expect(tokenizer.vocabSize).toBe(261);
    expect(eventsOf(events, "warning")[0].message).toContain("261 tokens, not 9,000");
    expect(eventsOf(events, "finished").map(({ phase }) => phase)).toEqual([
      "count",
      "load",
      "learn",
    ]);
  });

  it.each([".*\\n", ".+"])(
    "warns while counting that %j does not split the text",
    async (regex) => {
      const events = [];
      const options = { regex, vocabSize: 260, onProgress: (event) => events.push(event) };
      await trainCorpus([scratchFolder({ "a.txt": madeUpText(500) })], options);
      expect(events.find(({ type }) => type !== "progress").message).toContain("long and distinct");
    },
  );

  it("stops at a signal and throws its reason", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("enough"));
    const options = { threads: 2, shardSize: 5000, signal: controller.signal, onProgress };
    await expect(
      trainCorpus([scratchFolder({ "a.txt": madeUpText(2000) })], options),
    ).rejects.toThrow("enough");
  });
});
