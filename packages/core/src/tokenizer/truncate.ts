import { wholeNumber } from "../option.ts";
import { keepsItsPieces } from "../sentencepiece/write-pieces.ts";
import { forEachMerge, idsOf, type Model } from "./model.ts";
import { checkSize, essentialIds, keepIds } from "./subset.ts";

/** Keeps the added tokens, the alphabet and the earliest merges. Ids close up, in their order. */
export function truncate(model: Model, vocabSize: number): Model {
  checkSize(model, wholeNumber("vocabSize", vocabSize, 1));
  const inOrder = essentialIds(model);
  // SentencePiece's ids are in the order of learning, even where its scores are not.
  if (!keepsItsPieces(model)) forEachMerge(model, (_left, _right, result) => inOrder.add(result));
  for (const id of idsOf(model)) inOrder.add(id);
  const kept = [...inOrder].slice(0, vocabSize).sort((a, b) => a - b);
  return keepIds(model, kept);
}
