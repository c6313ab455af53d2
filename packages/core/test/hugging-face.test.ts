import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { Tokenizer, train } from "../src/index.ts";

// Written by `tokenizers` itself: see apps/bench/pairmill_bench/training_fixtures.py.
const folder = new URL("fixtures/hugging-face/", import.meta.url);

describe.each(readdirSync(folder))("against Hugging Face's %s", (name) => {
  const expected = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  let json: string;

  beforeAll(async () => {
    json = JSON.stringify(await train(expected.texts, expected.options));
  });

  it("learns the same merges and vocabulary", () => {
    const { merges, vocab } = JSON.parse(json).model;
    expect(merges).toEqual(expected.merges);
    expect(vocab).toEqual(
      Object.fromEntries(expected.tokens.map((token: string, id: number) => [token, id])),
    );
  });

  it("gives the same ids, and the same text back", () => {
    const tokenizer = Tokenizer.fromJSON(json);
    expect([...tokenizer.encode(expected.sample, { allowSpecial: true })]).toEqual(expected.ids);
    expect(tokenizer.decode(expected.ids)).toBe(expected.decoded);
  });
});
