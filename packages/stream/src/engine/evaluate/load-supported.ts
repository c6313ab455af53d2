import { PairmillError, type Tokenizer } from "@pairmill/core";
import type { Reporter } from "../run/reporter.ts";

/**
 * Loads the tokenizers of a comparison, and leaves out those that are refused, with a warning. The
 * last refusal is an error if it leaves nothing to measure.
 */
export async function loadSupported(
  given: readonly (readonly [name: string, tokenizer: Tokenizer | (() => Promise<Tokenizer>)])[],
  reporter: Reporter,
  { hasOthers = false } = {},
): Promise<[string, Tokenizer][]> {
  const loaded: [string, Tokenizer][] = [];
  for (const [index, [name, tokenizer]] of given.entries()) {
    try {
      loaded.push([name, typeof tokenizer === "function" ? await tokenizer() : tokenizer]);
    } catch (error) {
      const isLastChance = !hasOthers && loaded.length === 0 && index === given.length - 1;
      if (!(error instanceof PairmillError) || error.code !== "UNSUPPORTED" || isLastChance)
        throw error;
      reporter.say("warning", `left out of the comparison: ${error.message}`, error.hint);
    }
  }
  return loaded;
}
