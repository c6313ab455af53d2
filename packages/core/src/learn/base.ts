// The settings for extending a tokenizer, most of which it decides itself.
import { formatCount } from "../format.ts";
import { invalidOption, wholeNumber } from "../option.ts";
import { type OptionTable, option } from "../option-table.ts";
import { wordSettingsOf } from "../tokenizer/cut-settings.ts";
import type { Model } from "../tokenizer/model.ts";
import { modelOf, type Tokenizer } from "../tokenizer/tokenizer.ts";
import type { WordSettings } from "../words/settings.ts";
import { inheritedWords } from "./inherit.ts";
import { MAX_LEARNED_TOKENS } from "./memory.ts";
import type { TrainingOptions } from "./settings.ts";

/** Continues a tokenizer's merges, in place of starting from an alphabet. */
export interface ExtendOptions {
  /**
   * The tokenizer to extend. Every id of it stays, and it decides the pattern, normalization and
   * alphabet: options for those may only repeat what it says. New special tokens follow the merges.
   */
  base?: Tokenizer;
  /** How many tokens to add to `base`, new special, added and reserved ones included. */
  add?: number;
}

/** A command line or a recipe gives the base as a path. */
export const EXTEND_OPTIONS = {
  base: option.path(
    "continue this tokenizer's merges, keeping all its ids and settings",
    "TOKENIZER",
  ),
  add: option.integer("the tokens to add to `base`", 1),
} satisfies OptionTable<Omit<ExtendOptions, "base"> & { base?: string }>;

/** Undefined if there is no base. */
export function baseSettings(
  options: TrainingOptions,
): { model: Model; words: WordSettings; vocabSize: number } | undefined {
  const { base, add } = options;
  if (base === undefined) {
    if (add === undefined) return undefined;
    throw invalidOption(
      "`add` needs `base`",
      "name the tokenizer to extend, or pass `vocabSize`",
      "add",
    );
  }
  const model = modelOf(base, "`base`");
  if (add === undefined)
    throw invalidOption("`base` needs `add`", "say how many tokens to add", "base");
  const vocabSize =
    base.vocabSize + wholeNumber("add", add, 1, MAX_LEARNED_TOKENS - base.vocabSize);
  if ((options.vocabSize ?? vocabSize) !== vocabSize) {
    throw invalidOption(
      `\`vocabSize\` is ${options.vocabSize}, but \`base\` and \`add\` make ${formatCount(vocabSize)}`,
      "leave `vocabSize` out",
      "vocabSize",
    );
  }
  return { model, words: inheritedWords("base", model, wordSettingsOf(model), options), vocabSize };
}
