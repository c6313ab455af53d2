import type { Model } from "../tokenizer/model.ts";
import { renumber } from "../tokenizer/renumber.ts";
import { mergesOfPieces } from "./merges.ts";
import { PieceType } from "./pieces.ts";
import { piecesOfModel, trainerSpec } from "./write-pieces.ts";

/**
 * Keeps these ids of a model that has its pieces. The scores that count down close up, as training
 * would have given them, and the others, such as those of Mistral's spaces, stay.
 */
export function keepPieces(model: Model, kept: readonly number[]): Model {
  const source = piecesOfModel(model);
  const isKept = new Set(kept);
  let [place, newPlace] = [0, 0];
  const pieces = source.pieces.flatMap((piece, id) => {
    const isNormal = piece.type === PieceType.Normal;
    const countsDown = isNormal && piece.score === -place++;
    if (!isKept.has(id)) return [];
    const score = isNormal ? -newPlace++ : 0;
    return countsDown ? { ...piece, score } : piece;
  });
  const { merges, ranks } = mergesOfPieces(pieces);
  const smaller = renumber(
    model,
    kept.map((id) => model.tokens[id] as string),
  );
  const trainer = trainerSpec(smaller, source.trainer);
  return { ...smaller, merges, ranks, sentencepiece: { ...source, pieces, trainer } };
}
