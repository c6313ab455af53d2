import type { CorpusResult, Parity } from "./evaluation.ts";

/** How evenly a tokenizer treats translations of one text. */
export function parityOf(results: readonly CorpusResult[]): Parity {
  const tokens = results.map((result) => result.tokens);
  const [fewest, most] = [Math.min(...tokens), Math.max(...tokens)];
  const total = tokens.reduce((sum, count) => sum + count, 0);
  let differences = 0;
  for (const a of tokens) for (const b of tokens) differences += Math.abs(a - b);
  return {
    costs: tokens.map((count) => count / fewest),
    worst: results[tokens.indexOf(most)].corpus,
    gini: differences / (2 * tokens.length * total),
  };
}
