import fc from "fast-check";
import { expect, test } from "vitest";
import { Tokenizer } from "../../src/index.ts";
import { auditLists, modelOf, pruneModel, tokenizerOf } from "../../src/internal.ts";
import { twinParts, twinPrune } from "../twin/pruning.ts";

const LIMITS = { minUses: 1, minDocuments: 1 };

function load(tokens: string[], merges: string[][], model = {}, rest = {}): Tokenizer {
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  return Tokenizer.fromJSON({ ...rest, model: { type: "BPE", vocab, merges, ...model } });
}

const anyOrder = <Item>(items: Item[]) => fc.shuffledSubarray(items, { minLength: items.length });

/** Ids and merges in any order, with several merges for some tokens and none for others. */
const vocabularies = fc
  .uniqueArray(fc.stringMatching(/^[ab]{2,5}$/), { minLength: 1, maxLength: 40, size: "max" })
  .chain((longer) => {
    const tokens = ["a", "b", ...longer];
    const splits = tokens.flatMap((left) =>
      tokens.filter((right) => tokens.includes(left + right)).map((right) => [left, right]),
    );
    return fc.record({
      tokens: anyOrder(tokens),
      merges: fc.shuffledSubarray(splits, { minLength: splits.length >> 1 }),
      uses: fc.array(fc.nat(3), { minLength: tokens.length, maxLength: tokens.length }),
      size: fc.integer({ min: 2, max: tokens.length }),
    });
  });

test("pruning and reachability are those of the twin, and what stays can still be built", () => {
  fc.assert(
    fc.property(vocabularies, ({ tokens, merges, uses: counts, size }) => {
      const [model, uses] = [modelOf(load(tokens, merges)), Float64Array.from(counts)];
      const { pruned, oldIds } = pruneModel(model, uses, size);
      expect(pruned.tokens).toEqual(twinPrune(tokens, merges, counts, size));
      expect(oldIds.map((id) => tokens[id])).toEqual(pruned.tokens);

      const { unreachable } = auditLists(model, { uses, documents: uses }, LIMITS);
      const lost = tokens.filter((token) => token.length > 1 && !twinParts(token, merges));
      expect(unreachable.map((id) => tokens[id])).toEqual(lost);
      const small = tokenizerOf(pruned);
      for (const [id, token] of pruned.tokens.entries()) {
        if (!lost.includes(token)) expect([...small.encode(token)]).toEqual([id]);
      }
    }),
    { seed: 20, numRuns: 60 },
  );
});

test("parts are found through a prefix, where a token is shorter than its part", () => {
  const tokens = ["a", "##b", "##c", "##bc", "ab", "abc"];
  const merges = [
    ["##b", "##c"],
    ["a", "##b"],
    ["ab", "##c"],
    ["a", "##bc"],
  ];
  const model = modelOf(load(tokens, merges, { continuing_subword_prefix: "##" }));
  const { oldIds } = pruneModel(model, Float64Array.of(0, 0, 0, 0, 1, 2), 5);
  expect(oldIds).toEqual([0, 1, 2, 3, 5]);
});

test("a token that the post-processor adds stays, though it is neither added nor used", () => {
  const post_processor = { type: "BertProcessing", cls: ["bb", 3], sep: ["b", 1] };
  const whole = load(["a", "b", "ab", "bb"], [["a", "b"]], {}, { post_processor });
  const { pruned } = pruneModel(modelOf(whole), Float64Array.of(0, 0, 9, 0), 3);
  expect([...tokenizerOf(pruned).encode("ab", { postProcess: true })]).toEqual([2, 0, 1, 1]);
});

test("under ignore_merges, a token that no merge builds is reached as a whole word", () => {
  const none = new Float64Array(3);
  const unreachable = (ignore_merges: boolean) => {
    const model = modelOf(load(["a", "b", "aba"], [], { ignore_merges }));
    return auditLists(model, { uses: none, documents: none }, LIMITS).unreachable;
  };
  expect([unreachable(false), unreachable(true)]).toEqual([[2], []]);
});
