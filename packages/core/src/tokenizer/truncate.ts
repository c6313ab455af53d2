import { invalidOption, wholeNumber } from "../option.ts";
import { keepPieces } from "../sentencepiece/truncate.ts";
import { keepsItsPieces } from "../sentencepiece/write-pieces.ts";
import { alphabetIds } from "./alphabet.ts";
import { forEachMerge, type Model } from "./model.ts";
import { renumber } from "./renumber.ts";

/** Keeps the added tokens, the alphabet and the earliest merges. Ids close up, in their order. */
export function truncate(model: Model, vocabSize: number): Model {
  const kept = keptIds(model, wholeNumber("vocabSize", vocabSize, 1));
  if (keepsItsPieces(model)) return keepPieces(model, kept);
  const listedSize = kept.filter((id) => id < model.listedSize).length;
  return {
    ...renumber(
      model,
      kept.map((id) => model.tokens[id] as string),
    ),
    listedSize,
  };
}

function keptIds(model: Model, vocabSize: number): number[] {
  const inOrder = new Set([...model.added.map(({ id }) => id), ...alphabetIds(model)]);
  const smallest = inOrder.size;
  // SentencePiece's ids are in the order of learning, even where its scores are not.
  if (!keepsItsPieces(model)) forEachMerge(model, (_left, _right, result) => inOrder.add(result));
  for (const [id, token] of model.tokens.entries()) if (token !== undefined) inOrder.add(id);
  if (vocabSize < smallest || vocabSize > inOrder.size) {
    throw invalidOption(
      `\`vocabSize\` cannot be ${vocabSize}`,
      `the tokenizer has ${inOrder.size} tokens, and needs ${smallest} for its special tokens and alphabet`,
    );
  }
  return [...inOrder].slice(0, vocabSize).sort((a, b) => a - b);
}
