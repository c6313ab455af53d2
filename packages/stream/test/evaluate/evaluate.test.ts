import { readFileSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { describe, expect, it } from "vitest";
import { evaluate } from "../../dist/index.js";
import { jsonLines } from "../recipe/posts.ts";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";

describe("evaluate", () => {
  it("gives the figures worked out by hand", async () => {
    // The vocabulary is <unk>, a, b and ab.
    const options = { alphabet: "chars", pattern: "whitespace", vocabSize: 4 };
    const tokenizer = await train(["ab ab"], options);
    const folder = scratchFolder({ "x.txt": "ab ab\u3000a?", "y.txt": "abab" });
    const corpora = ["x", "y"].map((name) => [name, [join(folder, `${name}.txt`)]]);
    const evaluation = await evaluate([["mine", tokenizer]], corpora);
    const [mine] = evaluation.tokenizers;
    expect(evaluation.corpora[0]).toMatchObject({ documents: 1, bytes: 10, words: 3 });
    expect(mine.results[0]).toMatchObject({
      tokens: 4,
      bytesPerToken: 2.5,
      tokensPerWord: 4 / 3,
      vocabularyUsed: 3 / 4,
      unknownTokens: 1,
      renyiEfficiency: expect.closeTo(Math.log2(0.5 ** 2.5 + 2 * 0.25 ** 2.5) / -1.5 / 2, 10),
    });
    expect(mine).toMatchObject({ costSpread: 1.25, unused: [{ id: 2, text: '"b"' }] });
    expect(mine.longest[0]).toEqual({ id: 3, text: '"ab"', bytes: 2 });
    expect(mine.lengths.slice(0, 2)).toEqual([1 / 5, 4 / 5]);
  });

  it("counts words across cuts, and draws the curve of the truncated tokenizers", async () => {
    const text = madeUpText(60, 2);
    const tokenizer = await train([madeUpText(100)], { vocabSize: 400 });
    const corpora = [["text", [scratchFolder({ "a.txt": text })]]];
    const options = { threads: 2, shardSize: 300, chunkSize: 7 };
    const evaluation = await evaluate([["mine", tokenizer]], corpora, options);
    const [{ curve, results }] = evaluation.tokenizers;
    const [{ words, bytes, sample }] = evaluation.corpora;
    expect(words).toBe(60 * 8);
    expect(results[0].sample.map((piece) => piece.text).join("")).toBe(sample);
    expect([curve[0].vocabSize, curve.at(-1).vocabSize]).toEqual([256, 400]);
    for (const { vocabSize, bytesPerToken } of curve) {
      expect(bytesPerToken).toBe(bytes / tokenizer.truncate(vocabSize).count(text));
    }
  });

  it("keeps text, tokens and names as text on the page", async () => {
    const text = '<img src=x>"\x1b\u202e';
    const tokenizer = await train([text, text], { regex: ".+", vocabSize: 300 });
    const folder = scratchFolder({ "a.txt": text });
    const html = join(folder, "report.html");
    await evaluate([[text, tokenizer]], [[text, [folder]]], { html });
    const page = readFileSync(html, "utf8");
    expect(page).toContain("&#60;img src=x&#62;&#34;\\u001b\\u202e");
    for (const part of ["<img", "<script", "\x1b", "\u202e", "//", "NaN"]) {
      expect(page).not.toContain(part);
    }
  });

  it("measures each value of a field, or each file, as a corpus of its own", async () => {
    const texts = { sw: madeUpText(30, 2), en: madeUpText(30, 3), el: "αβγ δ\n".repeat(30) };
    const lines = Object.entries(texts).map(([lang, text]) =>
      text.split(/(?<=\n)/).map((line) => ({ text: line, meta: { lang } })),
    );
    const mixed = lines[0].flatMap((_, index) => lines.map((each) => each[index]));
    const apart = lines.map((each) => [`apart/${each[0].meta.lang}`, jsonLines(each)]);
    const folder = scratchFolder({ "all.jsonl": jsonLines(mixed), ...Object.fromEntries(apart) });
    const mine = [["mine", await train([madeUpText(100)], { vocabSize: 400 })]];
    const options = { format: "jsonl", parallel: true, threads: 2, shardSize: 900, chunkSize: 300 };
    const named = (name, path = name) => [name, [join(folder, path)]];

    const each = ["el", "en", "sw"].map((lang) => named(lang, `apart/${lang}`));
    const expected = await evaluate(mine, each, options);
    const byField = { ...options, by: "meta.lang" };
    expect(await evaluate(mine, [named("all.jsonl")], byField)).toEqual(expected);
    expect(await evaluate(mine, [named("apart")], { ...options, byFile: true })).toEqual(expected);
    await expect(evaluate(mine, [named("all.jsonl")], { by: "lang" })).rejects.toThrow(
      'no record of all.jsonl has a value for "lang"',
    );
  });

  it("gives the costs of translations and their Gini coefficient, and doubts unequal ones", async () => {
    const folder = scratchFolder({ a: "a", b: "bb", c: "cc\ncc" });
    const bytes = [["bytes", await train(["a"], { vocabSize: 256 })]];
    const options = { byFile: true, parallel: true, documents: "lines" };
    const { tokenizers, warnings } = await evaluate(bytes, [["all", [folder]]], options);
    // The differences are 1, 4 and 3, and the mean is 8/3.
    expect(tokenizers[0].parity).toEqual({ costs: [1, 2, 5], worst: "c", gini: 1 / 3 });
    expect(warnings).toEqual([expect.stringContaining("a has 1 documents, and c has 2")]);
    await expect(evaluate(bytes, [["all", [folder]]], { parallel: true })).rejects.toThrow(
      "`parallel` needs several corpora",
    );
  });

  it("flags a tokenizer only where it changes the text, wherever the text is cut", async () => {
    const text = madeUpText(200);
    const folder = scratchFolder({ "composed.txt": text, "late.txt": `${text}e\u0301` });
    const options = { nfc: { normalize: "nfc" }, pieces: { sentencepiece: true } };
    const tokenizers = [];
    for (const [name, each] of Object.entries(options)) {
      tokenizers.push([name, await train([text], { ...each, vocabSize: 400 })]);
    }
    const finely = { byFile: true, threads: 2, shardSize: 500, chunkSize: 100 };
    const evaluation = await evaluate(tokenizers, [["all", [folder]]], finely);
    expect(evaluation.tokenizers.map(({ results }) => results.map((r) => r.changesText))).toEqual([
      [undefined, true],
      [undefined, undefined],
    ]);
  });

  it("refuses a corpus of which nothing is left", async () => {
    const tokenizer = await train(["a"], { vocabSize: 256 });
    const corpora = [["tiny", [scratchFolder({ "a.txt": "a" })]]];
    await expect(evaluate([["mine", tokenizer]], corpora, { where: "$bytes>9" })).rejects.toThrow(
      "tiny gave no tokens",
    );
  });
});
