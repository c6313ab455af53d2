import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import { extendTokenizer, learningStart } from "../../src/tokenizer/extend.ts";
import { patternSplits } from "../../src/words/patterns.ts";
import { awkwardText } from "../twin/awkward.ts";
import { tokenizerFor } from "../twin/encode.ts";

const TEXTS = [
  ...fc.sample(awkwardText, { numRuns: 20, seed: 5 }),
  "\0\0\r\u2028\u0085\ufeff ## 10",
];
const CORPUS = TEXTS.join("");
const idsOf = (tokenizer) =>
  TEXTS.map((text) => tokenizer.encode(`${text}<|end|>`, { allowSpecial: true }));
const rankFile = (tokens) =>
  [...Array.from({ length: 256 }, (_, byte) => [byte]), ...tokens]
    .map((token, rank) => `${Buffer.from(token).toString("base64")} ${rank}\n`)
    .join("");

describe.each([{}, { alphabet: "chars", normalize: "nfc" }, { pattern: "whitespace" }])(
  "with %o",
  (options) => {
    const trained = (merges) => tokenizerFor(CORPUS, merges, { ...options, eosToken: "<|end|>" });
    const [small, large] = [trained(50), trained(120)];

    it("writes the same files again once loaded", () => {
      const files = large.toFiles();
      expect(Tokenizer.fromJSON(...Object.values(files)).toFiles()).toEqual(files);
      expect(JSON.parse(files["tokenizer.json"])).toEqual(JSON.parse(JSON.stringify(large)));
      expect(JSON.parse(files["tokenizer_config.json"])).toMatchObject({
        tokenizer_class: "PreTrainedTokenizerFast",
        clean_up_tokenization_spaces: false,
        eos_token: "<|end|>",
      });
    });

    it("is cut down to what fewer merges give, and extended to what more give", () => {
      expect(large.truncate(small.vocabSize).toFiles()).toEqual(small.toFiles());
      const pairs = learningStart(large)
        .merges.slice(150)
        .filter((_, i) => i % 3 < 2);
      expect(extendTokenizer(small, pairs).toFiles()).toEqual(large.toFiles());
      for (const size of [small.vocabSize - 51, small.vocabSize + 1]) {
        expect(() => small.truncate(size)).toThrow(`\`vocabSize\` cannot be ${size}`);
      }
    });
  },
);

describe("tokenizer.json", () => {
  it("holds tokens that mean something to a JavaScript object, in id order", () => {
    const tokenizer = tokenizerFor("__proto__ constructor 10", 99, { pattern: "whitespace" });
    const text = tokenizer.toFiles()["tokenizer.json"];
    const loaded = Tokenizer.fromJSON(text);
    const tokens = [...loaded.encode("__proto__ constructor 10")].map((id) => loaded.idToToken(id));
    expect(tokens).toEqual(["__proto__", "constructor", "10"]);
    expect(text.indexOf('"10":')).toBeGreaterThan(text.indexOf('"z":'));
    expect(loaded.tokenToId("toString")).toBeUndefined();
  });
});

describe("GPT-2's files", () => {
  it("load to the same ids and roles", () => {
    const tokenizer = tokenizerFor(CORPUS, 200, { pattern: "gpt2", eosToken: "<|end|>" });
    const [vocab, merges, config] = Object.values(tokenizer.toFiles("gpt2"));
    const loaded = Tokenizer.fromGpt2(vocab, merges.replaceAll("\n", "\r\n"), config);
    expect(idsOf(loaded)).toEqual(idsOf(tokenizer));
    expect(loaded.roles).toEqual({ eosToken: "<|end|>" });
  });

  it("need no configuration for <|endoftext|>, and hold no comments", () => {
    const tokenizer = Tokenizer.fromGpt2({ "#": 0, "##": 1, "<|endoftext|>": 2 }, "# #\n");
    expect([...tokenizer.encode("###<|endoftext|>", { allowSpecial: true })]).toEqual([1, 0, 2]);
  });
});

describe("tiktoken's ranks", () => {
  it("load to the same tokenizer", () => {
    const tokenizer = tokenizerFor(CORPUS, 200, { specials: ["<|end|>"] });
    const [ranks, description] = Object.values(tokenizer.toFiles("tiktoken"));
    const { pat_str: regex, special_tokens: specials } = JSON.parse(description);
    expect(regex).toBe(patternSplits("o200k")[0].regex);
    expect(Tokenizer.fromTiktoken(ranks, { regex, specials }).toFiles()).toEqual(
      tokenizer.toFiles(),
    );
  });

  it("join the neighbours that spell the lowest rank, in whatever order the ranks are", () => {
    const word = (maxLength) =>
      fc.string({ unit: fc.constantFrom("a", "b"), minLength: 2, maxLength, size: "max" });
    const check = (tokens, texts) => {
      const tokenizer = Tokenizer.fromTiktoken(rankFile(tokens), { pattern: "gpt2" });
      for (const text of texts) {
        const parts = tokens.includes(text) ? [text] : [...text];
        for (;;) {
          const joined = parts.slice(1).map((part, i) => parts[i] + part);
          const best = tokens.find((token) => joined.includes(token));
          if (!best) break;
          parts.splice(joined.indexOf(best), 2, best);
        }
        expect([...tokenizer.encode(text)].map((id) => tokenizer.idToToken(id))).toEqual(parts);
      }
    };
    const tokens = fc.uniqueArray(word(5), { maxLength: 25, size: "max" });
    fc.assert(fc.property(tokens, fc.array(fc.oneof(word(5), word(50))), check), { numRuns: 50 });
  });

  it("leave ids unused before their special tokens", () => {
    const specials = { "<|endoftext|>": 300 };
    const loaded = Tokenizer.fromTiktoken(rankFile(["ab"]), { pattern: "gpt2", specials });
    const tokenizer = Tokenizer.fromJSON(loaded.toJSON());
    expect([...tokenizer.encode("ab<|endoftext|>", { allowSpecial: true })]).toEqual([256, 300]);
    expect(() => tokenizer.decode([299])).toThrow("not in the vocabulary");
  });

  it.each([
    ["line 257", `${rankFile([])}YW 256`, { pattern: "gpt2" }],
    ["repeats", rankFile(["a"]), { pattern: "gpt2" }],
    ["byte 0 has no rank", "YQ== 0", { pattern: "gpt2" }],
    ["needs either a pattern or a regex", rankFile([]), {}],
    ['"}+" in a tiktoken pattern', rankFile([]), { regex: "\\p{L}+|\\p{N}{1,2}+" }],
  ])("are refused with the reason: %s", (reason, ranks, options) => {
    expect(() => Tokenizer.fromTiktoken(ranks, options)).toThrow(reason);
  });
});

describe("an export that would change ids", () => {
  it.each([
    ["gpt2", "the o200k pattern", {}],
    ["gpt2", "NFC", { pattern: "gpt2", normalize: "nfc" }],
    ["gpt2", "chars", { pattern: "gpt2", alphabet: "chars" }],
    ["tiktoken", "NFKC", { normalize: "nfkc" }],
    ["tiktoken", "chars", { alphabet: "chars" }],
    ["tiktoken", "whitespace", { pattern: "whitespace" }],
    ["tiktoken", '"$"', { regex: "[^$]+$" }],
    ["tiktoken", "the empty string", { regex: "a*" }],
  ])("is refused: %s, %s", (format, reason, options) => {
    expect(() => tokenizerFor("abc", 1, options).toFiles(format)).toThrow(reason);
  });

  it("is refused where tiktoken would form a token that the merges do not", () => {
    const base = tokenizerFor("", 0);
    const [a, b, c] = base.encode("abc");
    const tokenizer = extendTokenizer(base, [a, b, b, c, a, 257]);
    expect(() => tokenizer.toFiles("tiktoken")).toThrow(
      '"abc", which tiktoken would form differently',
    );
  });
});
