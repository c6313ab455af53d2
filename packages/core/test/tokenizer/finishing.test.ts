import { describe, expect, test } from "vitest";
import { newTokens, Tokenizer, type TrainOptions, train } from "../../src/index.ts";
import { templateWarnings, trainSettings } from "../../src/internal.ts";

const TEXTS = [
  "the cat sat on the mat, and the rat sat on the cat. <think>That cat</think> had 1234 hats<e>",
  "that hat on the mat is the hat that the rat ate in 1234 bites",
];
const OTHER = [
  "ein kleiner Stein, ein feiner Wein, 5678 Beine<e>",
  "kein Bein, kein Stein, 5678 Weine",
];
const CHAT = { bosToken: "<b>", eosToken: "<e>", added: ["<think>", "</think>"], minFrequency: 1 };

const tokensOf = (tokenizer: Tokenizer) =>
  Array.from({ length: tokenizer.vocabSize }, (_, id) => tokenizer.idToToken(id));
const mergesOf = (tokenizer: Tokenizer) => (tokenizer.toJSON().model as { merges: unknown }).merges;
const configOf = (tokenizer: Tokenizer) => JSON.parse(tokenizer.toFiles()["tokenizer_config.json"]);
const processed = (tokenizer: Tokenizer, text: string) =>
  Array.from(tokenizer.encode(text, { postProcess: true }), (id) => tokenizer.idToToken(id));

describe("finishing", () => {
  const options = { ...CHAT, reserved: 2, vocabSize: 280 };
  const TAIL = ["<think>", "</think>", "<|reserved_0|>", "<|reserved_1|>"];

  test("moves ids and changes no merge", async () => {
    const specials = ["<b>", "<e>", ...CHAT.added];
    const plain = await train(TEXTS, { specials, minFrequency: 1, vocabSize: 278 });
    const learned = tokensOf(plain).slice(4);
    const first = await train(TEXTS, options);
    const last = await train(TEXTS, { ...options, specialsAt: "last" });
    expect(tokensOf(first)).toEqual(["<b>", "<e>", ...learned, ...TAIL]);
    expect(tokensOf(last)).toEqual([...learned, "<b>", "<e>", ...TAIL]);
    expect([mergesOf(first), mergesOf(last)]).toEqual([mergesOf(plain), mergesOf(plain)]);
  });

  test("an added token is always matched, and survives skipping the specials", async () => {
    const tokenizer = await train(TEXTS, options);
    expect([...tokenizer.encode("<think>")]).toEqual([276]);
    const ids = tokenizer.encode("<think>a<e><|reserved_1|>", { allowSpecial: true });
    expect(tokenizer.decode(ids, { skipSpecial: true })).toBe("<think>a");
  });

  test.for(["first", "last"] as const)(
    "with specials %s, the files load as written, and truncating equals training less",
    async (specialsAt) => {
      const all = { ...options, specialsAt, addBos: true, addEos: true, modelMaxLength: 64 };
      const files = (await train(TEXTS, all)).toFiles();
      const loaded = Tokenizer.fromJSON(files["tokenizer.json"], files["tokenizer_config.json"]);
      expect(loaded.toFiles()).toEqual(files);
      expect(processed(loaded, "x")).toEqual(["<b>", "x", "<e>"]);
      const smaller = await train(TEXTS, { ...all, vocabSize: 270 });
      expect(loaded.truncate(270).toFiles()).toEqual(smaller.toFiles());
    },
  );

  test("the unknown token of the chars alphabet moves with the specials", async () => {
    const tokenizer = await train(TEXTS, { alphabet: "chars", vocabSize: 40, specialsAt: "last" });
    expect([...tokenizer.encode("ж")]).toEqual([39]);
  });

  test("a base's new tokens follow the new merges, and count within `add`", async () => {
    const base = await train(TEXTS, { ...options, addBos: true });
    const more = { eosToken: "<end>", added: ["<tool>"], reserved: 1, addEos: true };
    const extended = await train(OTHER, { base, add: 8, ...more });
    expect(tokensOf(extended).slice(0, 280)).toEqual(tokensOf(base));
    expect(tokensOf(extended).slice(285)).toEqual(["<end>", "<tool>", "<|reserved_2|>"]);
    expect(processed(extended, "x")).toEqual(["<b>", "x", "<end>"]);
    const listed = newTokens(base, extended);
    expect(listed.map(({ id }) => id)).toEqual([280, 281, 282, 283, 284, 285, 286, 287]);
    expect(base.decode(listed[6].oldIds)).toBe("<tool>");
  });

  test.for<[TrainOptions, RegExp]>([
    [{ addBos: true }, /`addBos` needs `bosToken`/],
    [{ eosToken: "<e>", added: ["<e>"] }, /"<e>" is a special token too/],
    [{ added: ["<a>", "<a>"] }, /`added` "<a>" is given twice/],
    [{ vocabSize: 300, reserved: 45 }, /300 cannot hold 256 bytes and 45 special tokens/],
    [{ chatTemplate: "chat.jinja" }, /no Jinja template/],
  ])("%j is refused", async ([bad, message]) => {
    await expect(train(TEXTS, bad)).rejects.toThrow(message);
  });

  test("a template's markers that are not tokens are named, and nothing else", () => {
    const chatTemplate = `{# <note> #}{{ bos_token }}{{ pad_token }}<think><|reserved_0|><|user|>[INST]
      {% if a[ROLE] < 1 or b > 2 %}{{ '<|' + role + '|>' }}</tool>{% endif %}`;
    const warnings = templateWarnings(trainSettings({ ...options, chatTemplate }));
    expect(warnings.map(({ message }) => message)).toEqual([
      "the chat template uses pad_token, and no token has that role",
      'the chat template names "<|user|>", "[INST]", "</tool>", which are not tokens',
    ]);
  });
});

describe("like", async () => {
  const finished = {
    ...CHAT,
    addBos: true,
    chatTemplate: "{{ bos_token }}",
    specialsAt: "last",
  } as const;
  const own = await train(TEXTS, { ...finished, pattern: "gpt2", vocabSize: 280 });
  const json = own.toJSON();
  const byteLevel = {
    type: "ByteLevel",
    add_prefix_space: false,
    trim_offsets: true,
    use_regex: true,
  };
  const digits = { type: "Digits", individual_digits: true };
  const pre_tokenizer = { type: "Sequence", pretokenizers: [digits, byteLevel] };
  const like = Tokenizer.fromJSON({ ...json, pre_tokenizer }, configOf(own));

  test("one of our own gives what its options would", async () => {
    const again = { minFrequency: 1, vocabSize: 275, specialsAt: "last" } as const;
    const direct = await train(OTHER, { ...finished, pattern: "gpt2", ...again });
    expect((await train(OTHER, { like: own, ...again })).toFiles()).toEqual(direct.toFiles());
  });

  test("takes the pipeline, puts the specials first, and renumbers the post-processor", async () => {
    const tokenizer = await train(OTHER, { like, specials: ["<new>"], vocabSize: 270 });
    const tokens = tokensOf(tokenizer);
    expect([...tokens.slice(0, 3), ...tokens.slice(268)]).toEqual([
      "<b>",
      "<e>",
      "<new>",
      ...CHAT.added,
    ]);
    expect(tokenizer.toJSON().pre_tokenizer).toEqual(pre_tokenizer);
    expect(processed(tokenizer, "5678")).toEqual(["<b>", "5", "6", "7", "8"]);
    expect(configOf(tokenizer)).toEqual(configOf(like));
  });

  test("a new BOS takes the old one's place, and `addBos: false` drops it", async () => {
    const options = { like, vocabSize: 270 };
    expect(processed(await train(OTHER, { ...options, bosToken: "<s>" }), "x")).toEqual([
      "<s>",
      "x",
    ]);
    expect(processed(await train(OTHER, { ...options, addBos: false }), "x")).toEqual(["x"]);
  });

  test.for<[string, TrainOptions, RegExp]>([
    ["a pattern", { like, pattern: "o200k" }, /`pattern` "o200k" does not suit `like`/],
    ["a base", { like, base: own, add: 1 }, /`like` and `base` cannot be used together/],
    ["a special as added", { like, added: ["<e>"] }, /`added` "<e>" is a special token of `like`/],
  ])("%s beside it is refused", async ([, bad, message]) => {
    await expect(train(OTHER, bad)).rejects.toThrow(message);
  });
});
