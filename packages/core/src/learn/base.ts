// The settings for extending a tokenizer, most of which it decides itself.
import { formatCount } from "../format.ts";
import { unsupported } from "../formats/fields.ts";
import { patternSpelledBy } from "../formats/spellings.ts";
import { invalidOption, wholeNumber } from "../option.ts";
import { type OptionTable, option } from "../option-table.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { wordSettingsOf } from "../tokenizer/cut-settings.ts";
import type { Model } from "../tokenizer/model.ts";
import { hasAffixes } from "../tokenizer/model.ts";
import { modelOf, type Tokenizer } from "../tokenizer/tokenizer.ts";
import { ROLES, type WordOptions, type WordSettings, wordSettings } from "../words/settings.ts";
import { MAX_LEARNED_TOKENS } from "./memory.ts";
import type { LearnOptions } from "./settings.ts";

/** Continues a tokenizer's merges, in place of starting from an alphabet. */
export interface ExtendOptions {
  /**
   * The tokenizer to extend. Every id of it stays, and it decides the pattern, normalization,
   * alphabet and special tokens: options for those may only repeat what it says.
   */
  base?: Tokenizer;
  /** How many tokens to add to `base`. */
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

type Options = WordOptions & LearnOptions & ExtendOptions;

/** Undefined if there is no base. */
export function baseSettings(
  options: Options,
): { model: Model; words: WordSettings; vocabSize: number } | undefined {
  const { base, add, maxWordBytes } = options;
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
  if (hasAffixes(model)) {
    throw unsupported(
      "extending a tokenizer whose tokens have a prefix or suffix",
      "train a new one",
    );
  }
  checkAgreement(base, options);
  const limit = wordSettings({ maxWordBytes }).maxWordBytes;
  return { model, words: { ...wordSettingsOf(model), maxWordBytes: limit }, vocabSize };
}

function checkAgreement(base: Tokenizer, options: Options): void {
  const model = modelOf(base);
  const added = new Set(model.added.map(({ content }) => content));
  const { pattern, regex, normalize } = wordSettingsOf(model);
  const spellsPattern = options.regex && patternSpelledBy(options.regex) === (pattern ?? "");
  const claims: [name: string, given: unknown, had: unknown][] = [
    ["pattern", options.pattern, pattern],
    ["regex", options.regex, spellsPattern ? options.regex : regex],
    ["normalize", options.normalize, normalize],
    ["alphabet", options.alphabet, alphabetOf(model.pipeline)],
  ];
  for (const role of ROLES) claims.push([role, options[role], base.roles[role]]);
  for (const token of options.specials ?? []) {
    if (!added.has(token)) claims.push(["specials", token, undefined]);
  }
  for (const [name, given, had] of claims) {
    if (given === undefined || given === had) continue;
    const instead = had ? `has ${JSON.stringify(had)}` : "does not have it";
    throw invalidOption(
      `\`${name}\` ${JSON.stringify(given)} does not suit \`base\`, which ${instead}`,
      "a base keeps its own settings: leave that option out, here and when making counts files",
      name,
    );
  }
}
