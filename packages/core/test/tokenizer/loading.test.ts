import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import { storedPipeline } from "../../src/pipeline/pipeline.ts";
import { extendTokenizer, learningStart } from "../../src/tokenizer/extend.ts";
import { modelOf } from "../../src/tokenizer/tokenizer.ts";
import { patternSplits } from "../../src/words/patterns.ts";

// Written by apps/bench/pairmill_bench/encoding_fixtures.py.
const FIXTURE = new URL("../fixtures/loading/variants.json", import.meta.url);
const [model, ...variants] = JSON.parse(readFileSync(FIXTURE, "utf8"));
const SIZE = Object.keys(model.vocab).length;

const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true };
const split = (Regex) => ({ type: "Split", pattern: { Regex }, behavior: "Isolated" });
const after = (step, last = { ...byteLevel, use_regex: false }) => ({
  type: "Sequence",
  pretokenizers: [step, last],
});
const fileWith = (parts, options) => ({
  pre_tokenizer: byteLevel,
  model: { ...model, ...options },
  ...parts,
});
const failure = (code, text) =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe("loading tokenizer.json", () => {
  it("gives the ids of tokenizers under added tokens' flags, normalizers and a prefix space", () => {
    for (const { parts, ignoreMerges, texts, allowed, plain } of variants) {
      const loaded = Tokenizer.fromJSON(fileWith(parts, { ignore_merges: ignoreMerges }));
      for (const tokenizer of [loaded, Tokenizer.fromJSON(JSON.stringify(loaded))]) {
        const encode = (allowSpecial) =>
          texts.map((text) => [...tokenizer.encode(text, { allowSpecial })]);
        expect(encode(true)).toEqual(allowed);
        expect(encode(false)).toEqual(plain);
      }
    }
  });

  it("keeps RoBERTa's post-processor, and adds none of its tokens", () => {
    const post_processor = { type: "RobertaProcessing", sep: ["</s>", 2], cls: ["<s>", 0] };
    const roberta = Tokenizer.fromJSON(fileWith({ post_processor }));
    expect(roberta.toJSON().post_processor).toEqual(post_processor);
    expect(roberta.encode("the word")).toEqual(Tokenizer.fromJSON(fileWith({})).encode("the word"));
  });

  it("reads merges that are spelled as strings", () => {
    const merges = model.merges.map((pair) => pair.join(" "));
    expect(Tokenizer.fromJSON(fileWith({}, { merges })).toJSON().model.merges).toEqual(
      model.merges,
    );
  });

  it("runs a known regex on the scanner", () => {
    const regex = patternSplits("cl100k")[0].regex.replaceAll("\\r\\n", "\r\n");
    const step = { ...split(regex), behavior: "Removed", invert: true };
    const tokenizer = Tokenizer.fromJSON(fileWith({ pre_tokenizer: after(step) }));
    expect(storedPipeline(modelOf(tokenizer).pipeline).pattern).toBe("cl100k");
  });

  it("gives a prefix space no width, and a stripping token its spaces", () => {
    const added_tokens = [{ content: "<mask>", lstrip: true }];
    const pre_tokenizer = { ...byteLevel, add_prefix_space: true };
    const tokenizer = Tokenizer.fromJSON(fileWith({ added_tokens, pre_tokenizer }));
    const { starts, ends } = tokenizer.encodeWithOffsets("cat  <mask>7");
    expect([[...starts], [...ends]]).toEqual([
      [0, 3, 11, 11],
      [3, 11, 11, 12],
    ]);
  });

  it("decodes an added token as its own text", () => {
    const tokenizer = Tokenizer.fromJSON(fileWith({ added_tokens: [{ content: "café" }] }));
    expect([...tokenizer.encode("café")]).toEqual([SIZE]);
    expect(tokenizer.decode([SIZE])).toBe("café");
  });

  it("names a byte that has no id every time, and drops nothing", () => {
    const { "~": _tilde, ...vocab } = model.vocab;
    const tokenizer = Tokenizer.fromJSON(fileWith({}, { vocab }));
    for (const text of ["a ~", "b ~"]) expect(() => tokenizer.encode(text)).toThrow("byte 0x7E");
    expect(tokenizer.decode(tokenizer.encode("the cat"))).toBe("the cat");
  });

  it.each([
    ["Nmt", { normalizer: { type: "Sequence", normalizers: [{ type: "Nmt" }] } }],
    ["UnicodeScripts", { pre_tokenizer: after({ type: "UnicodeScripts" }) }],
    ["empty string", { normalizer: { type: "Replace", pattern: { Regex: "a*" }, content: "b" } }],
    ["CTC", { decoder: { type: "CTC" } }],
    ["Other", { post_processor: { type: "Other" } }],
    ["Unigram", {}, { type: "Unigram" }],
    ["dropout", {}, { dropout: 0.1 }],
  ])("refuses %s by name", (name, parts, options = {}) => {
    expect(() => Tokenizer.fromJSON(fileWith(parts, options))).toThrow(
      failure("UNSUPPORTED", name),
    );
  });

  it("names all the unsupported parts of a file at once", () => {
    const parts = {
      normalizer: { type: "Sequence", normalizers: [{ type: "Nmt" }, { type: "Precompiled" }] },
      pre_tokenizer: after({ type: "BertPreTokenizer" }),
      decoder: { type: "CTC" },
    };
    expect(() => Tokenizer.fromJSON(fileWith(parts, { dropout: 0.1 }))).toThrow(
      /dropout.*Nmt.*Precompiled.*BertPreTokenizer.*CTC/,
    );
  });

  it("keeps truncation and padding, and applies neither", () => {
    const saved = { truncation: { max_length: 1 }, padding: { strategy: { Fixed: 64 } } };
    const tokenizer = Tokenizer.fromJSON(fileWith(saved));
    expect(tokenizer.toJSON()).toMatchObject(saved);
    const text = "the cat sat";
    expect(tokenizer.encode(text)).toEqual(Tokenizer.fromJSON(fileWith({})).encode(text));
  });

  it.each([
    ["is not JSON", '{"model":'],
    ["individual_digits of Digits", fileWith({ pre_tokenizer: { type: "Digits" } })],
    ["must be an object", "[]"],
    ['it has no "model"', "{}"],
    ['merge 1 needs "zq"', fileWith({}, { merges: ["z q"] })],
    ["is not a pair", fileWith({}, { merges: ["a b c"] })],
    ["share the id 0", fileWith({}, { vocab: { a: 0, b: 0 } })],
    ["cannot have the id -1", fileWith({}, { vocab: { a: -1 } })],
    ["content of an added token", fileWith({ added_tokens: [{}] })],
  ])("says what is malformed: %s", (problem, json) => {
    expect(() => Tokenizer.fromJSON(json)).toThrow(failure("INVALID_TOKENIZER", problem));
  });
});

describe("a tokenizer whose special tokens come last", () => {
  const template = (id) => ({
    type: "TemplateProcessing",
    single: [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }],
    special_tokens: { "<s>": { id: "<s>", ids: [id], tokens: ["<s>"] } },
  });
  const configWith = (id) => ({
    bos_token: { content: "<s>" },
    chat_template: "{{ messages }}",
    added_tokens_decoder: { [id]: { content: "<s>", special: true } },
  });
  const added_tokens = [{ id: SIZE, content: "<s>", special: true }];
  const base = Tokenizer.fromJSON(
    fileWith({ added_tokens, post_processor: template(SIZE) }),
    configWith(SIZE),
  );
  const configOf = (tokenizer) => JSON.parse(tokenizer.toFiles()["tokenizer_config.json"]);

  it("keeps its vocabulary, post-processor and configuration through a round trip", () => {
    expect(base.toJSON()).toMatchObject({
      pre_tokenizer: byteLevel,
      post_processor: template(SIZE),
    });
    expect(base.toJSON().model.vocab).toEqual(model.vocab);
    expect(configOf(base)).toEqual(configWith(SIZE));
    expect([base.roles, base.specials]).toEqual([{ bosToken: "<s>" }, ["<s>"]]);
  });

  it("keeps every id when extended, and lists the special tokens in the vocabulary", () => {
    const { symbols, tokens, words } = learningStart(base);
    expect([Buffer.from(tokens[SIZE]).toString(), words.specials]).toEqual(["<s>", ["<s>"]]);
    const z = symbols.get(0x7a);
    const extended = extendTokenizer(base, [z, z, SIZE + 1, z]);
    expect(extended.toJSON().model.vocab).toEqual({
      ...model.vocab,
      "<s>": SIZE,
      zz: SIZE + 1,
      zzz: SIZE + 2,
    });
    const loaded = Tokenizer.fromJSON(extended.toJSON());
    expect([...loaded.encode("<s>zzz", { allowSpecial: true })]).toEqual([SIZE, SIZE + 2]);
    expect(configOf(extended)).toEqual(configWith(SIZE));
    expect(() => extendTokenizer(extended, [z, SIZE + 1])).toThrow('"zzz" exists already');
  });

  it("moves them down when cut, in the post-processor and configuration too", () => {
    const cut = base.truncate(260);
    expect([cut.vocabSize, cut.tokenToId("<s>")]).toEqual([260, 259]);
    expect(cut.toJSON().model.merges).toEqual(model.merges.slice(0, 3));
    expect(cut.toJSON().post_processor).toEqual(template(259));
    expect(configOf(cut)).toEqual(configWith(259));
  });
});
