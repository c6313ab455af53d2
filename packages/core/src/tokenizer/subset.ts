// What truncating and pruning share: a tokenizer with only some of its tokens.
import { invalidOption } from "../option.ts";
import { keepPieces } from "../sentencepiece/truncate.ts";
import { keepsItsPieces } from "../sentencepiece/write-pieces.ts";
import { alphabetIds } from "./alphabet.ts";
import { idsOf, type Model } from "./model.ts";
import { processorIds, renumber } from "./renumber.ts";

/** The ids that every smaller tokenizer keeps. */
export function essentialIds(model: Model): Set<number> {
  const added = model.added.map(({ id }) => id);
  return new Set([...added, ...alphabetIds(model), ...processorIds(model)]);
}

export function checkSize(model: Model, vocabSize: number): void {
  const [smallest, largest] = [essentialIds(model).size, idsOf(model).length];
  if (vocabSize >= smallest && vocabSize <= largest) return;
  throw invalidOption(
    `\`vocabSize\` cannot be ${vocabSize}`,
    `the tokenizer has ${largest} tokens, and needs ${smallest} for its special tokens and alphabet`,
  );
}

/** The model with these rising ids, which close up. */
export function keepIds(model: Model, kept: readonly number[]): Model {
  if (keepsItsPieces(model)) return keepPieces(model, kept);
  const tokens = kept.map((id) => model.tokens[id] as string);
  const listedSize = kept.filter((id) => id < model.listedSize).length;
  return { ...renumber(model, tokens), listedSize };
}
