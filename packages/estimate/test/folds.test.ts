import fc from "fast-check";
import { expect, it } from "vitest";
import { Growth } from "../src/forecast/growth.ts";
import { amountByFolds, FOLDS, MASKS } from "../src/sample/folds.ts";

const upTo = (length) => Array.from({ length }, (_, i) => i);

it("the masks give the mean of what every run of folds holds", () => {
  const masks = fc.array(fc.integer({ min: 1, max: MASKS - 1 }), { maxLength: 20 });
  fc.assert(
    fc.property(masks, fc.boolean(), (words, isCyclic) => {
      const byMask = new Float64Array(MASKS);
      for (const mask of words) byMask[mask]++;
      for (const [n, amount] of amountByFolds(byMask, isCyclic).entries()) {
        const held = upTo(isCyclic ? FOLDS : FOLDS - n + 1).map(
          (first) =>
            words.filter((mask) => upTo(n).some((i) => (mask >> ((first + i) % FOLDS)) & 1)).length,
        );
        expect(amount).toBeCloseTo(held.reduce((a, b) => a + b) / held.length);
      }
    }),
    { numRuns: 30 },
  );
});

it.for([
  ["a power law", (x) => 1e6 * x ** 0.6, 0.001],
  ["nothing but new words", (x) => 1e6 * x, 0.01],
  ["no new words", (x) => (x > 0 ? 500 : 0), 0.01],
  ["a vocabulary that runs out", (x) => (1e6 * x) / (x + 3), 0.25],
])("growth follows %s twenty times further", ([, law, tolerance]) => {
  const growth = new Growth({ byFolds: upTo(FOLDS + 1).map((n) => law(n / FOLDS)), given: 0 }, 0);
  expect(Math.abs(growth.at(20) / law(20) - 1)).toBeLessThan(tolerance);
  expect(growth.at(20, "low")).toBeLessThan(1.01 * law(20));
  expect(growth.at(20, "high")).toBeGreaterThan(0.99 * law(20));
});
