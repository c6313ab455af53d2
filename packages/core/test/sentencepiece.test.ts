import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { newTokens, Tokenizer, train } from "../src/index.ts";
import { DEFAULT_NORMALIZER, ModelType, PieceType } from "../src/sentencepiece/pieces.ts";
import { decodePieceModel, encodePieceModel } from "../src/sentencepiece/protobuf.ts";
import { fromSentencePiece, toSentencePiece } from "../src/sentencepiece.ts";
import { awkwardText } from "./twin/awkward.ts";
import { seeded } from "./twin/seeded.ts";
import { isValidPiece, twinPieceIds, twinPieces } from "./twin/sentencepiece.ts";

// Written by `sentencepiece` itself: see apps/bench/pairmill_bench/piece_fixtures.py.
const fixture = (name) => readFileSync(new URL(`fixtures/sentencepiece/${name}`, import.meta.url));
const LLAMA = { ...JSON.parse(fixture("llama.json").toString()), model: fixture("llama.model") };

const trainPieces = (sentences, options = {}) =>
  train(sentences, { sentencepiece: true, minFrequency: 1, ...options });
const piecesOf = (tokenizer) => decodePieceModel(toSentencePiece(tokenizer)).pieces;
const textsOf = (tokenizer) => piecesOf(tokenizer).map(({ piece }) => piece);
const reloaded = (tokenizer) => Tokenizer.fromJSON(...Object.values(tokenizer.toFiles()));
const changed = (change) => {
  const model = decodePieceModel(LLAMA.model);
  change(model);
  return encodePieceModel(model);
};
const refusal = (code, message) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

const sentence = fc
  .array(fc.oneof(awkwardText, fc.constantFrom("▁", "▅", "<s>", "<0x41>", "[REF]", "abab ba")), {
    maxLength: 4,
  })
  .map((parts) => parts.join(""));

describe.each(["llama", "other-flags"])("against SentencePiece's %s", (name) => {
  const { options, sentences, samples, ids, decoded } = JSON.parse(fixture(`${name}.json`));
  const expected = decodePieceModel(fixture(`${name}.model`));

  it("the slow twin has the same pieces and ids", () => {
    const pieces = twinPieces(sentences, { ...options, minFrequency: 1 });
    expect(pieces).toEqual(expected.pieces.map(({ piece }) => piece));
    expect(samples.map((text) => twinPieceIds(expected, text))).toEqual(ids);
  });

  it("training gives the same pieces, scores, types and settings", async () => {
    expect(decodePieceModel(toSentencePiece(await trainPieces(sentences, options)))).toEqual(
      expected,
    );
  });

  it("its file gives the same ids and text, and converts both ways without loss", () => {
    const loaded = fromSentencePiece(fixture(`${name}.model`));
    expect(ids.map((list) => loaded.decode(list, { skipSpecial: true }))).toEqual(decoded);
    for (const tokenizer of [loaded, reloaded(loaded)]) {
      expect(samples.map((text) => [...tokenizer.encode(text)])).toEqual(ids);
      expect(piecesOf(tokenizer)).toEqual(expected.pieces);
    }
  });
});

describe("training", () => {
  it("gives the slow twin's pieces under any options", async () => {
    const options = fc.record(
      {
        characterCoverage: fc.constantFrom(0.9, 0.99, 1),
        maxTokenChars: fc.integer({ min: 1, max: 6 }),
        splitDigits: fc.boolean(),
        splitScripts: fc.boolean(),
        prefixSpace: fc.boolean(),
        byteFallback: fc.boolean(),
        specials: fc.constant(["the"]),
        added: fc.constant(["[REF]", "▁▁a"]),
        minFrequency: fc.integer({ min: 1, max: 2 }),
      },
      { requiredKeys: ["minFrequency"] },
    );
    await fc.assert(
      fc.asyncProperty(fc.array(sentence, { maxLength: 2 }), options, async (texts, chosen) => {
        const [sentences, all] = [["ab", ...texts], { ...chosen, vocabSize: 2000 }];
        expect(textsOf(await trainPieces(sentences, all))).toEqual(twinPieces(sentences, all));
      }),
      { numRuns: 40 },
    );
  });

  it("gives a long sentence one prefix, even where it has no space to be cut at", async () => {
    const tokenizer = await trainPieces(["語。".repeat(200_000)], { characterCoverage: 1 });
    expect(textsOf(tokenizer).slice(259)).toEqual(["▁語", "。", "語", "▁"]);
    const rare = await trainPieces(["語。".repeat(200_000)], {
      characterCoverage: 1,
      minFrequency: 2,
    });
    expect(textsOf(rare).slice(259)).toEqual(["。", "語", "▁"]);
  });

  it("cut down, gives the files that training to that size gives", async () => {
    const [large, small] = await Promise.all(
      [760, 700].map((vocabSize) => trainPieces(LLAMA.sentences, { ...LLAMA.options, vocabSize })),
    );
    for (const whole of [large, fromSentencePiece(toSentencePiece(large)), reloaded(large)]) {
      expect(whole.truncate(700).toFiles()).toEqual(small.toFiles());
      expect(toSentencePiece(whole.truncate(700))).toEqual(toSentencePiece(small));
    }
  });

  it("puts the control and user-defined pieces last if asked, and still cuts down exactly", async () => {
    const options = { added: ["[REF]"], reserved: 1, specialsAt: "last" };
    const [large, small] = await Promise.all(
      [280, 275].map((vocabSize) => trainPieces(["low lower newest"], { ...options, vocabSize })),
    );
    const model = decodePieceModel(toSentencePiece(large));
    expect(textsOf(large).slice(-5)).toEqual(["<unk>", "<s>", "</s>", "[REF]", "<|reserved_0|>"]);
    expect(model.trainer).toMatchObject({ unkId: 275, bosId: 276, eosId: 277 });
    const text = "slow[REF] ☃";
    expect([...reloaded(large).encode(text)]).toEqual(twinPieceIds(model, text));
    expect(toSentencePiece(large.truncate(275))).toEqual(toSentencePiece(small));
  });

  it.each([
    [{ sentencepiece: false, splitDigits: false }, /`splitDigits` is for `sentencepiece`/],
    [{ sentencepiece: false, byteFallback: true }, /`byteFallback` is for `sentencepiece`/],
    [{ sentencepiece: false, characterCoverage: 0.9 }, /`characterCoverage` is for/],
    [{ pattern: "gpt2" }, /`pattern` cannot be used with `sentencepiece`/],
    [{ normalize: "nfkc" }, /`normalize` cannot be used/],
    [{ alphabet: "bytes" }, /`alphabet` cannot be used/],
    [{ specials: ["<0x41>"] }, /is a byte piece/],
    [{ characterCoverage: 1.5 }, /cannot be 1.5/],
    [{ vocabSize: 261 }, /cannot hold 3 characters/],
  ])("refuses %o", async (options, message) => {
    await expect(trainPieces(["ab"], options)).rejects.toEqual(refusal("INVALID_OPTION", message));
  });
});

describe("loading", () => {
  const normal = (piece, score) => ({ piece, score, type: PieceType.Normal });
  const withPieces = (pieces) => changed((model) => model.pieces.splice(261, 999, ...pieces));

  it("gives the slow twin's ids for any scores, and writes a tokenizer.json only if it does too", () => {
    const text = (maxLength) =>
      fc.string({ unit: fc.constantFrom(..."▁▁▁ab"), minLength: 2, maxLength });
    const entry = fc.tuple(text(5), fc.oneof(fc.integer({ min: -40, max: 2 }), fc.constant(-1e9)));
    const entries = fc.uniqueArray(entry, {
      selector: ([piece]) => piece,
      maxLength: 20,
      size: "max",
    });
    let written = 0;
    fc.assert(
      fc.property(entries, fc.array(text(30), { minLength: 8 }), (scored, texts) => {
        const bytes = withPieces(
          [...scored, ["▁", 0], ["a", 0], ["b", 0]].map((pair) => normal(...pair)),
        );
        const tokenizers = [fromSentencePiece(bytes)];
        try {
          tokenizers.push(reloaded(tokenizers[0]));
          tokenizers.push(fromSentencePiece(toSentencePiece(tokenizers[1])));
          written++;
        } catch (error) {
          expect(error).toEqual(refusal("UNSUPPORTED", /equal scores/));
        }
        const expected = texts.map((each) => twinPieceIds(decodePieceModel(bytes), each));
        for (const tokenizer of tokenizers) {
          expect(texts.map((each) => [...tokenizer.encode(each)])).toEqual(expected);
        }
      }),
      { numRuns: 30 },
    );
    expect(written).toBeGreaterThan(2);
  });

  it("merges Mistral's spaces last, longest first, and keeps them when it is cut down", () => {
    const runs = [2, 4, 3].map((length) => normal("▁".repeat(length), -1e9));
    const pieces = [...runs, normal("▁a", -3), normal("aa", -4), normal("▁", -5), normal("a", -6)];
    const tokenizer = reloaded(fromSentencePiece(withPieces(pieces)));
    const tokens = [...tokenizer.encode("       a")].map((id) => tokenizer.idToToken(id));
    expect(tokens).toEqual(["▁▁▁▁", "▁▁▁", "▁a"]);
    expect(piecesOf(fromSentencePiece(withPieces(pieces)).truncate(266)).slice(261)).toEqual([
      ...runs,
      normal("▁", -3),
      normal("a", -4),
    ]);
  });

  it.each([
    [/Unigram model/, (model) => (model.trainer.modelType = ModelType.Unigram)],
    [
      /normalization rule "nmt_nfkc"/,
      (model) => {
        const precompiledCharsmap = Uint8Array.of(1);
        model.normalizer = { ...DEFAULT_NORMALIZER, name: "nmt_nfkc", precompiledCharsmap };
      },
    ],
    [/treat_whitespace_as_suffix/, (model) => (model.trainer.treatWhitespaceAsSuffix = true)],
    [/UNUSED/, (model) => (model.pieces[261].type = PieceType.Unused)],
    [/"☃" is no piece/, (model) => model.pieces.push(normal("a☃", -999))],
  ])("refuses by name: %s", (message, change) => {
    expect(() => fromSentencePiece(changed(change))).toThrow(refusal("UNSUPPORTED", message));
  });

  it.each([
    [/twice/, (model) => model.pieces.push(model.pieces[300])],
    [/is empty/, (model) => model.pieces.push(normal("", 0))],
    [/score NaN/, (model) => (model.pieces[300].score = Number.NaN)],
    [/256 byte pieces/, (model) => model.pieces.splice(100, 1)],
  ])("finds damage: %s", (message, change) => {
    expect(() => fromSentencePiece(changed(change))).toThrow(refusal("INVALID_TOKENIZER", message));
  });

  it("calls a file that is cut short damaged, and fails on a changed byte with an error of its own", () => {
    const { length } = LLAMA.model;
    for (const end of [0, 1, 16, 5000, length - 30, length - 18, length - 1]) {
      const load = () => fromSentencePiece(LLAMA.model.subarray(0, end));
      expect(load).toThrow(refusal("INVALID_TOKENIZER", /damaged|cut short/));
    }
    const random = seeded();
    for (let i = 0; i < 40; i++) {
      try {
        fromSentencePiece(Uint8Array.from(LLAMA.model).with(random() % length, random() % 256));
      } catch (error) {
        expect(["INVALID_TOKENIZER", "UNSUPPORTED"]).toContain(error.code);
      }
    }
  });
});

describe("writing", () => {
  const edited = (change) => {
    const json = fromSentencePiece(fixture("other-flags.model")).toJSON();
    change(json);
    return Tokenizer.fromJSON(json);
  };

  it.each([
    [
      /Metaspace/,
      (json) => (json.pre_tokenizer = { type: "Metaspace", replacement: "▁", split: false }),
    ],
    [/normalizer/, (json) => (json.normalizer = { type: "NFC" })],
    [/no merge makes/, (json) => json.model.merges.pop()],
    [/unknown characters/, (json) => (json.model.fuse_unk = false)],
  ])("refuses what would change ids: %s", (message, change) => {
    expect(() => toSentencePiece(edited(change))).toThrow(refusal("UNSUPPORTED", message));
  });
});

describe("extending", () => {
  const KHMER = ["ខ្មែរ ខ្មែរ 12 12 ភាសា, ភាសា, ខ្មែរ", "ភាសាខ្មែរ the ខ្មែរx ខ្មែរx"];

  it("adds the missing characters, and then pieces by SentencePiece's rules", async () => {
    const base = fromSentencePiece(LLAMA.model);
    const extended = await train(KHMER, { base, add: 14 });
    const added = newTokens(base, extended);
    const missing = [...new Set(KHMER.join(""))].filter(
      (char) => char !== " " && !base.tokenToId(char),
    );
    const [chars, merged] = [added.slice(0, missing.length), added.slice(missing.length)];
    expect(chars.map(({ token }) => token).sort()).toEqual(missing.sort());
    expect(merged.filter(({ token }) => isValidPiece(token, {}))).toHaveLength(14 - missing.length);
    for (const { token, oldIds } of added) {
      expect(base.decode([base.tokenToId("a"), ...oldIds])).toBe(`a${token.replace("▁", " ")}`);
    }
    const written = decodePieceModel(toSentencePiece(extended));
    expect(written.pieces.slice(0, base.vocabSize)).toEqual(piecesOf(base));
    for (const text of [...KHMER, ...LLAMA.samples]) {
      expect([...extended.encode(text)]).toEqual(twinPieceIds(written, text));
    }
  });

  it("adds only the commonest characters, by coverage or where there is no room", async () => {
    const base = fromSentencePiece(LLAMA.model);
    const added = async (options) =>
      newTokens(base, await train(["ខ,ខ,ខ,ខ,ម,ម,រ"], { base, ...options })).map(
        ({ token }) => token,
      );
    expect(await added({ add: 9, characterCoverage: 0.7 })).toEqual(["ខ"]);
    expect(await added({ add: 2 })).toEqual(["ខ", "ម"]);
  });

  it("gives a chars alphabet a new script", async () => {
    const base = await train(["low lower"], { alphabet: "chars" });
    const extended = await train(["да да low"], { base, add: 3 });
    const unknown = base.tokenToId("<unk>");
    expect(newTokens(base, extended).map(({ token, oldIds }) => [token, oldIds])).toEqual([
      ["а", [unknown]],
      ["д", [unknown]],
      ["да", [unknown, unknown]],
    ]);
    expect(extended.decode(extended.encode("да low"))).toBe("да low");
  });

  it("trains like a tokenizer with byte fallback by the same rules", async () => {
    const like = reloaded(fromSentencePiece(LLAMA.model));
    const alike = await train(KHMER, { like, minFrequency: 1 });
    const direct = await trainPieces(KHMER, { ...LLAMA.options, vocabSize: undefined });
    expect(toSentencePiece(alike)).toEqual(toSentencePiece(direct));
  });
});
