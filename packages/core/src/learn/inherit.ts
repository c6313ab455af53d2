// `base` and `like` decide how text is split. Options may repeat that, and may add tokens.

import { unsupported } from "../formats/fields.ts";
import { refuseSharedIds } from "../formats/vocabulary.ts";
import { invalidOption } from "../option.ts";
import type { StoredPipeline } from "../pipeline/pipeline.ts";
import { alphabetOf, stagesOf } from "../pipeline/stages.ts";
import { refuseEqualScores } from "../sentencepiece/merges.ts";
import { pieceSettings, pieceWords } from "../sentencepiece/settings.ts";
import { wordSettingsOf } from "../tokenizer/cut-settings.ts";
import { hasAffixes, type Model } from "../tokenizer/model.ts";
import { areSameSplits, builtInOf, PATTERN_NAMES, patternSplits } from "../words/patterns.ts";
import { ROLES, type WordSettings, wordSettings } from "../words/settings.ts";
import { isolate } from "../words/splits.ts";
import type { TrainingOptions } from "./settings.ts";

/** The word settings of `pipeline`, which cut out the model's added tokens and then the new ones. */
export function inheritedWords(
  name: "base" | "like",
  model: Model,
  pipeline: StoredPipeline,
  options: TrainingOptions,
): WordSettings {
  if (hasAffixes(model)) {
    throw unsupported(`\`${name}\` with tokens that have a prefix or suffix`, "train a new one");
  }
  refuseSharedIds(model, "tokenizer.json");
  if (name === "base") refuseEqualScores(model);
  checkAgreement(name, model, options);
  // A published added token, such as a line feed, need not be valid as a new one.
  const had = new Set(model.added.map(({ content }) => content));
  const onlyNew = (tokens: readonly string[] | undefined): readonly string[] | undefined =>
    Array.isArray(tokens) ? tokens.filter((token) => !had.has(token)) : tokens;
  const newRoles = ROLES.filter((role) => !had.has(options[role] as string));
  const own = wordSettings({
    ...Object.fromEntries(newRoles.map((role) => [role, options[role]])),
    specials: onlyNew(options.specials),
    added: onlyNew(options.added),
    maxWordBytes: options.maxWordBytes,
  });
  const special = model.added.find(
    (token) => token.special && options.added?.includes(token.content),
  );
  if (special) {
    const problem = `\`added\` ${JSON.stringify(special.content)} is a special token of \`${name}\``;
    throw invalidOption(problem, "leave it out", "added");
  }
  const pieces = pieceSettings(options, model);
  if (pieces) {
    // SentencePiece numbers its control pieces before the user-defined ones.
    const userDefined = new Set([
      ...model.added.flatMap((token) => (token.special ? [] : token.content)),
      ...(options.added ?? []),
    ]);
    const placeOf = (token: string): number => Number(name === "like" && userDefined.has(token));
    const specials = [...had, ...own.specials].sort((a, b) => placeOf(a) - placeOf(b));
    return { ...own, ...pieceWords(model, pieces), specials };
  }
  const { pattern, regex, normalize, pipeline: whole } = pipeline;
  return {
    ...own,
    pattern,
    regex,
    normalize,
    ...(whole && { pipeline: whole }),
    specials: [...had, ...own.specials],
  };
}

function checkAgreement(source: "base" | "like", model: Model, options: TrainingOptions): void {
  const { pattern, regex, normalize } = wordSettingsOf(model);
  const { splits } = stagesOf(model.pipeline);
  const named = PATTERN_NAMES.find((name) => name === options.pattern);
  const givesPattern = named && areSameSplits(patternSplits(named, options.digits), splits);
  const givesRegex = areSameSplits([options.regex ?? []].flat().map(String).map(isolate), splits);
  const claims: [name: string, given: unknown, had: unknown][] = [
    ["pattern", options.pattern, givesPattern ? options.pattern : pattern],
    ["regex", options.regex, givesRegex ? options.regex : regex],
    ["digits", options.digits, builtInOf(splits)?.digits],
    ["normalize", options.normalize, normalize],
    ["alphabet", options.alphabet, alphabetOf(model.pipeline)],
  ];
  for (const [name, given, had] of claims) {
    if (given === undefined || given === had) continue;
    const instead = had ? `has ${JSON.stringify(had)}` : "does not have it";
    throw invalidOption(
      `\`${name}\` ${JSON.stringify(given)} does not suit \`${source}\`, which ${instead}`,
      `\`${source}\` decides how text is split: leave that option out, here and when making counts files`,
      name,
    );
  }
}
