import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { newTokens, Tokenizer, train } from "../../src/index.ts";
import { awkwardText } from "../twin/awkward.ts";

const texts = fc.array(awkwardText, { minLength: 2, maxLength: 4 }).map((some) => ["a b", ...some]);

/** A tokenizer like Llama 3: a word that is a token is that token, and a special comes last. */
function withWholeWords(tokenizer, words) {
  const json = tokenizer.toJSON();
  for (const [i, word] of words.entries()) json.model.vocab[word] = tokenizer.vocabSize + i;
  json.model.ignore_merges = true;
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  json.added_tokens = [
    { id: tokenizer.vocabSize + words.length, content: "<|eot|>", special: true, ...flags },
  ];
  return Tokenizer.fromJSON(json, { chat_template: "{{ messages }}", eos_token: "<|eot|>" });
}

describe("train with a base", () => {
  it("equals training to the larger size, on the base's own corpus and options", async () => {
    const shape = fc.record({
      pattern: fc.constantFrom("o200k", "gpt2", "whitespace"),
      alphabet: fc.constantFrom("bytes", "chars"),
      normalize: fc.constantFrom(undefined, "nfkc"),
    });
    await fc.assert(
      fc.asyncProperty(texts, shape, async (corpus, some) => {
        const options = { ...some, eosToken: "the", minFrequency: 1 };
        const large = await train(corpus, { ...options, vocabSize: 400 });
        const add = Math.ceil(large.toJSON().model.merges.length / 2);
        fc.pre(add > 0);
        const base = large.truncate(large.vocabSize - add);
        const extended = await train(corpus, { ...options, base, add });
        expect(extended.toFiles()).toEqual(large.toFiles());
      }),
      { numRuns: 8 },
    );
  });

  it("adds only tokens that can be reached, and that stand for their old ids", async () => {
    await fc.assert(
      fc.asyncProperty(texts, texts, async (old, fresh) => {
        const trained = await train(old, { vocabSize: 280, minFrequency: 1 });
        const base = withWholeWords(trained, ["qxqxz", "Ġqxqxz"]);
        const corpus = [...fresh, "qxqxz qxqxz qxqxz qxqxz wv"];
        const extended = await train(corpus, { base, add: 8, minFrequency: 1 });
        const added = newTokens(base, extended);
        expect(added.length).toBeGreaterThan(0);
        const reached = new Set();
        for (const { id } of added) {
          const upToIt = await train(corpus, {
            base,
            add: id + 1 - base.vocabSize,
            minFrequency: 1,
          });
          if (corpus.some((text) => upToIt.encode(text).includes(id))) reached.add(id);
        }
        expect([...reached]).toEqual(added.map(({ id }) => id));
        for (const text of corpus) {
          const undone = [...extended.encode(text)].flatMap(
            (id) => added[id - base.vocabSize]?.oldIds ?? [id],
          );
          expect(undone).toEqual([...base.encode(text)]);
        }
      }),
      { numRuns: 2 },
    );
  });

  it("keeps every old id and the configuration, and lists the added tokens in the vocabulary", async () => {
    const base = withWholeWords(await train(["low low"], { vocabSize: 258 }), []);
    const files = (await train(["new<|eot|>new"], { base, add: 2 })).toFiles();
    expect(JSON.parse(files["tokenizer.json"]).model.vocab).toEqual({
      ...base.toJSON().model.vocab,
      "<|eot|>": 258,
      ew: 259,
      new: 260,
    });
    expect(files["tokenizer_config.json"]).toBe(base.toFiles()["tokenizer_config.json"]);
  });

  it("adds nothing when every word is a token already", async () => {
    const base = withWholeWords(await train(["a"], { vocabSize: 256 }), ["word"]);
    expect((await train(["word", "word"], { base, add: 5 })).vocabSize).toBe(base.vocabSize);
  });

  it("learns from a word that only normalizing spells like a special token", async () => {
    const json = (
      await train(["a"], { vocabSize: 257, normalize: "nfkc", eosToken: "word" })
    ).toJSON();
    json.model.ignore_merges = true;
    const base = Tokenizer.fromJSON(json);
    const extended = await train(["ｗord", "ｗord"], { base, add: 2 });
    expect([base.count("ｗord"), extended.count("ｗord")]).toEqual([4, 2]);
  });

  it.each([
    [{ add: undefined }, "`base` needs `add`"],
    [{ base: undefined }, "`add` needs `base`"],
    [{ base: "out" }, "`base` must be a Tokenizer"],
    [{ add: 0 }, "`add` cannot be 0"],
    [{ vocabSize: 300 }, "`base` and `add` make 261"],
    [{ pattern: "gpt2" }, '`pattern` "gpt2" does not suit `base`, which has "o200k"'],
    [{ eosToken: "</s>", reserved: 5 }, "`add` cannot be 5, since it includes 6"],
    [{ specialsAt: "first" }, "would move the ids of `base`"],
  ])("refuses %j", async (options, message) => {
    const base = await train(["a"], { vocabSize: 256 });
    await expect(train(["ab ab"], { base, add: 5, ...options })).rejects.toThrow(message);
  });

  it("refuses to list new tokens against another base", async () => {
    const [one, other] = await Promise.all(
      ["ab ab", "cd cd"].map((text) => train([text], { vocabSize: 257 })),
    );
    expect(() => newTokens(one, other)).toThrow("does not extend this base");
  });
});
