import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { learn } from "../src/learn/learn.ts";
import { LearnerThread } from "../src/learn/learner-thread.ts";
import { learningBytes } from "../src/learn/memory.ts";
import { learnFromStored } from "../src/learn/passes/learn-in-passes.ts";
import { memoryStore } from "../src/learn/passes/memory-store.ts";
import { trainSettings } from "../src/learn/settings.ts";
import { freshStart, lastOfCount, Vocabulary } from "../src/learn/vocabulary.ts";
import { extensionTotals, idsInBase } from "../src/metrics/compression-gain.ts";
import { Pacer } from "../src/pacer.ts";
import { tokenizerFromLearned } from "../src/tokenizer/from-learned.ts";
import { modelOf, Tokenizer } from "../src/tokenizer/tokenizer.ts";
import { blocksOf } from "./twin/blocks.ts";
import { twinLearn } from "./twin/merges.ts";
import { seeded } from "./twin/seeded.ts";

const runs = Number(process.env.RUNS ?? 120);

const word = fc.string({
  unit: fc.constantFrom("a", "a", "b", "c", "ab", "é", "中", "\0", "😀"),
  minLength: 1,
  maxLength: 14,
  size: "max",
});
const count = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 2 ** 40 }));
const counts = fc.uniqueArray(fc.tuple(word, count), {
  minLength: 1,
  maxLength: 40,
  selector: ([text]) => text,
  size: "max",
});
const options = fc.record(
  {
    vocabSize: fc.integer({ min: 260, max: 420 }),
    minFrequency: fc.integer({ min: 1, max: 3 }),
    maxTokenBytes: fc.integer({ min: 1, max: 9 }),
    wholeCharacters: fc.boolean(),
    specials: fc.constant(["ab", "aaa"]),
  },
  { requiredKeys: ["vocabSize"] },
);
const alphabet = fc.oneof(
  fc.constant({}),
  fc.record({
    alphabet: fc.constant("chars"),
    unkToken: fc.constant("<unk>"),
    minCharCount: fc.constantFrom(1, 9, 2 ** 39),
  }),
);

const isContinuation = (token) => /^[\x80-\xbf]/.test(token);
const rules = fc.record(
  {
    forbids: fc.constant((token) => token.length > 12 || token.includes("ca")),
    passesOver: fc.constantFrom(
      (left, right) => isContinuation(left) && !isContinuation(right),
      (left, right) => (left + right).length % 3 === 2,
    ),
    compareTies: fc.constant((a, b) => a.length - b.length || Number(a < b) - Number(a > b)),
  },
  { requiredKeys: [] },
);

/** Serves requests as another thread would. */
function inlineThread() {
  const thread = new LearnerThread();
  let reply: Float64Array;
  return {
    send(request) {
      const work = thread.handle(request.slice());
      let step = work.next();
      while (!step.done) step = work.next();
      reply = step.value;
    },
    receive: () => reply,
  };
}

/** Seeded words of random letters, with counts that fall off as in real text. */
function randomCounts(words, letters, length) {
  const next = seeded();
  const spell = () => Array.from({ length }, () => letters[next() % letters.length]).join("");
  return new Map(
    Array.from({ length: words }, (_, i) => [spell(), 1 + Math.floor(words / (i + 1) / 50)]),
  );
}

const mergesOf = async (entries, chosen, context = {}, wordsPerBlock = 1000) =>
  (await learn(blocksOf(entries, wordsPerBlock), trainSettings(chosen), context)).merges;

describe("learning", () => {
  it("gives the slow twin's merges", async () => {
    await fc.assert(
      fc.asyncProperty(counts, options, alphabet, async (entries, some, more) => {
        const chosen = { ...some, ...more };
        expect(await mergesOf(entries, chosen)).toEqual(twinLearn(entries, chosen).merges.flat());
      }),
      { numRuns: runs },
    );
  });

  it("gives them with any threads, segments and table size, and from any earlier merge", async () => {
    const shape = fc.record({
      threads: fc.nat(2),
      pairs: fc.constantFrom(2, 4, 38),
      done: fc.nat(120),
    });
    await fc.assert(
      fc.asyncProperty(
        counts,
        options,
        alphabet,
        shape,
        async (entries, some, more, { threads, pairs, done }) => {
          const chosen = { ...some, ...more };
          const expected = twinLearn(entries, chosen).merges;
          const context = {
            remotes: Array.from({ length: threads }, inlineThread),
            resume: expected.slice(0, done).flat(),
            tuning: { thread: new LearnerThread(200), pairs },
          };
          expect(await mergesOf(entries, chosen, context, 7)).toEqual(expected.flat());
        },
      ),
      { numRuns: runs / 2 },
    );
  });

  it("finds an extension's tokens as encoding the words does", async () => {
    const small = counts.map((entries) => entries.map(([text, n]) => [text, n % 5000 || 1]));
    await fc.assert(
      fc.asyncProperty(small, small, fc.boolean(), async (old, fresh, ignoresMerges) => {
        const first = await learn(
          blocksOf(old),
          trainSettings({ vocabSize: 276, minFrequency: 1 }),
        );
        const json = tokenizerFromLearned(first).toJSON();
        json.model.ignore_merges = ignoresMerges;
        json.model.vocab.cbc ??= Object.keys(json.model.vocab).length;
        const settings = trainSettings({ base: Tokenizer.fromJSON(json), add: 30 });
        const words = new Map([...fresh, ["cbc", 9], ["aaaaaaa", 7]]);
        const remotes = [inlineThread()];
        const tuning = { thread: new LearnerThread(200), pairs: 4 };
        const learned = await learn(blocksOf(words, 7), settings, { remotes, tuning });
        const model = modelOf(tokenizerFromLearned(learned, settings.base));
        const before = idsInBase(settings.base, model);
        expect(learned.extension).toEqual(
          await extensionTotals(blocksOf(words), model, before, settings.words),
        );
      }),
      { numRuns: runs / 4 },
    );
  });

  it("gives them under any rules", async () => {
    await fc.assert(
      fc.asyncProperty(counts, rules, fc.constantFrom(2, 600), async (entries, rules, pairs) => {
        const chosen = { vocabSize: 330, minFrequency: 1 };
        expect(await mergesOf(entries, chosen, { rules, tuning: { pairs } })).toEqual(
          twinLearn(entries, { ...chosen, rules }).merges.flat(),
        );
      }),
      { numRuns: runs / 2 },
    );
  });

  it.each([
    ["pairs too frequent for one batch or one chunk of the log", "ab", 6000, 30, 12],
    ["many sweeps of the table", "abcdefghijkl", 700, 8, 120],
  ])("gives them with %s", async (_path, letters, words, length, merges) => {
    const entries = randomCounts(words, [...letters], length);
    const chosen = { vocabSize: 256 + merges };
    const expected = twinLearn(entries, chosen).merges.flat();
    for (const pairs of [6, 60, 20_000]) {
      expect(await mergesOf(entries, chosen, { tuning: { pairs } })).toEqual(expected);
      const context = {
        remotes: [inlineThread()],
        tuning: { thread: new LearnerThread(2 ** 15), pairs },
      };
      expect(await mergesOf(entries, chosen, context, 100)).toEqual(expected);
    }
  });

  // The first fills the last narrow id and goes on; the last recounts its pairs in two passes.
  it.each([65_535 - 20, 65_535, 140_000])("gives them from %i tokens", async (tokens) => {
    const entries = randomCounts(300, [..."abc"], 9);
    const shift = tokens - 256;
    const { merges } = twinLearn(entries, { vocabSize: 256 + 40 });
    const specials = Array.from({ length: shift }, (_, i) => `<${i}>`);
    expect(await mergesOf(entries, { specials, vocabSize: tokens + 40 })).toEqual(
      merges.flat().map((id) => id + shift),
    );
  });

  it("ignores words below the minimum count", async () => {
    const entries = Object.entries({ ab: 2, cd: 3, xcd: 1 });
    const chosen = { minWordCount: 3, alphabet: "chars", minFrequency: 1 };
    expect(await learn(blocksOf(entries), trainSettings(chosen))).toMatchObject({
      chars: [99, 100],
      merges: [1, 2],
      distinctWords: 3,
    });
  });

  it("keeps counts beyond 32 bits apart", async () => {
    const entries = Object.entries({ zz: 2 ** 31 + 5, qq: 2 ** 32 + 1, ab: 9 });
    const id = (letter) => letter.charCodeAt(0) - 33;
    expect(await mergesOf(entries, {})).toEqual([..."qqzzab"].map(id));
  });

  it("goes past 65,535 tokens as if cells had been wide from the start", async () => {
    const entries = randomCounts(25_000, [..."abcdefghijklmnop"], 12);
    const chosen = { vocabSize: 70_000, minFrequency: 1 };
    const narrow = await mergesOf(entries, chosen);
    expect(narrow.length).toBe(2 * (70_000 - 256));
    // So many specials push every id beyond 16 bits.
    const specials = Array.from({ length: 65_536 }, (_, i) => `<${i}>`);
    const wide = await mergesOf(entries, {
      ...chosen,
      specials,
      vocabSize: 70_000 + specials.length,
    });
    expect(wide.every((id, i) => id === narrow[i] + specials.length)).toBe(true);
  });

  it("takes the memory that its model says", async () => {
    const entries = randomCounts(250_000, [..."abcdefghij"], 19);
    const thread = new LearnerThread();
    await mergesOf(entries, { vocabSize: 2000 }, { tuning: { thread } });
    const size = {
      distinctWords: entries.size,
      wordBytes: 19 * entries.size,
      vocabSize: 2000,
      startTokens: 256,
      threads: 1,
    };
    expect(thread.memoryBytes / learningBytes(size)).toBeGreaterThan(0.7);
    expect(thread.memoryBytes / learningBytes(size)).toBeLessThan(1.05);
  });

  describe("in passes", () => {
    const storeOf = (maxBytes) => memoryStore(new Pacer(), maxBytes);

    it("gives the slow twin's merges in any memory, under any rules, from any earlier merge", async () => {
      const shape = fc.record({
        maxBytes: fc.constantFrom(1, 30, 100, 200),
        done: fc.nat(40),
        rules: fc.option(rules, { nil: undefined, freq: 2 }),
      });
      await fc.assert(
        fc.asyncProperty(counts, options, alphabet, shape, async (entries, some, more, shape) => {
          const { maxBytes, done, rules } = shape;
          const replaced = rules && { maxTokenBytes: undefined, wholeCharacters: false };
          const chosen = { ...some, ...more, ...replaced };
          const expected = twinLearn(entries, { ...chosen, rules }).merges;
          const resume = expected.slice(0, done).flat();
          const context = { store: storeOf(maxBytes), rules, resume };
          expect(await mergesOf(entries, chosen, context, 7)).toEqual(expected.flat());
        }),
        { numRuns: runs / 6 },
      );
    });

    it("gives them when passes are given up", async () => {
      const entries = randomCounts(300, [..."abc"], 12);
      const chosen = { vocabSize: 300 };
      let [asked, givenUp] = [0, 0];
      async function store(...given) {
        const words = await storeOf(500)(...given);
        const { run } = words;
        words.run = (pass, givesUp) => {
          if (!givesUp?.(asked++ % 3 === 0 ? 9 : 0.1)) return run(pass);
          givenUp++;
          return [];
        };
        return words;
      }
      expect(await mergesOf(entries, chosen, { store })).toEqual(
        twinLearn(entries, chosen).merges.flat(),
      );
      expect(givenUp).toBeGreaterThan(1);
    });

    it("splits a tie of all pairs, and still learns many merges in a pass", async () => {
      const entries = Array.from({ length: 1500 }, (_, i) => [
        String.fromCodePoint(0x4e00 + (i % 50), 0x5000 + Math.floor(i / 50)),
        2,
      ]);
      const chosen = { alphabet: "chars", vocabSize: 1000 };
      const store = vi.fn(storeOf(2000));
      expect(await mergesOf(entries, chosen, { store })).toEqual(await mergesOf(entries, chosen));
      expect(store.mock.calls.length).toBeLessThan(20);
    });

    // Ids grow from two bytes to three in the first, and cells from 16 bits to 32 in the second.
    it.each([254 ** 2 - 20, 65_535 - 20])("goes on from %i tokens", async (tokens) => {
      const entries = randomCounts(300, [..."abc"], 40);
      const { merges } = twinLearn(entries, { vocabSize: 256 + 40 });
      const specials = Array.from({ length: tokens - 256 }, (_, i) => `<${i}>`);
      expect(
        await mergesOf(entries, { specials, vocabSize: tokens + 40 }, { store: storeOf(9000) }),
      ).toEqual(merges.flat().map((id) => id + specials.length));
    });

    it("fails if the words change between passes", async () => {
      const texts = await Promise.all(
        ["ab", "cd"].map((word) => storeOf(1)(blocksOf([[word, 5]]), null)),
      );
      const words = { run: (pass) => texts.shift().run(pass), fill: 2 };
      const vocabulary = new Vocabulary(freshStart([], null), {});
      const goal = { vocabSize: 300, floor: lastOfCount(2) };
      await expect(learnFromStored(words, storeOf(1000), vocabulary, goal)).rejects.toMatchObject({
        code: "MISMATCH",
      });
    });
  });

  describe("with one pair in nearly every place", () => {
    const longRuns = (words) =>
      Array.from({ length: words }, (_, i) => [
        i.toString(3).padEnd(900 + (i % 200), "x"),
        1 + (i % 3),
      ]);

    it("gives the slow twin's merges, on one thread and on two", async () => {
      const [entries, chosen] = [longRuns(1500), { vocabSize: 276 }];
      const expected = twinLearn(entries, chosen).merges.flat();
      expect(await mergesOf(entries, chosen)).toEqual(expected);
      expect(await mergesOf(entries, chosen, { remotes: [inlineThread()] })).toEqual(expected);
    });

    it("takes no more memory than other words do", async () => {
      const [entries, thread] = [longRuns(10_000), new LearnerThread()];
      await mergesOf(entries, { vocabSize: 300 }, { tuning: { thread } });
      const wordBytes = entries.reduce((sum, [text]) => sum + text.length, 0);
      expect(thread.memoryBytes / wordBytes).toBeLessThan(5);
    });
  });
});
