// A tokenizer with the ids of a SentencePiece model.
import { configFor } from "../formats/config.ts";
import { malformed, quote, unsupported } from "../formats/fields.ts";
import {
  type AddedToken,
  MAX_VOCAB_SIZE,
  type Model,
  PLAIN_BPE,
  specialToken,
} from "../tokenizer/model.ts";
import { mergesOfPieces } from "./merges.ts";
import { BYTE_PIECES, ModelType, type Piece, type PieceModel, PieceType } from "./pieces.ts";
import { piecePipeline, type Spacing } from "./pipeline.ts";
import { userDefinedFlags } from "./user-pieces.ts";

/** SentencePiece's own limit. */
const MAX_PIECE_LENGTH = 8000;

export function modelOfPieces(source: PieceModel): Model {
  const { pieces, trainer, normalizer } = source;
  const unkId = pieces.findIndex(({ type }) => type === PieceType.Unknown);
  const control = (name: string): string | undefined =>
    pieces.find(({ piece, type }) => piece === name && type === PieceType.Control)?.piece;
  return {
    ...PLAIN_BPE,
    ...mergesOfPieces(pieces),
    pipeline: piecePipeline(normalizer),
    tokens: pieces.map(({ piece }) => piece),
    listedSize: pieces.length,
    added: pieces.flatMap((piece, id) => addedTokenOf(piece, id, normalizer) ?? []),
    unkId: unkId < 0 ? null : unkId,
    fuseUnk: unkId >= 0,
    byteFallback: trainer.byteFallback,
    config: configFor({
      bosToken: control(trainer.bosPiece),
      eosToken: control(trainer.eosPiece),
      padToken: control(trainer.padPiece),
      unkToken: pieces[unkId]?.piece,
    }),
    sentencepiece: source,
    decodesAsPieces: true,
  };
}

function addedTokenOf(
  { piece, type }: Piece,
  id: number,
  spacing: Spacing,
): AddedToken | undefined {
  if (type === PieceType.Unknown || type === PieceType.Control) return specialToken(id, piece);
  // Spaces are escaped before the search, so a piece with a plain one is never found.
  if (type !== PieceType.UserDefined || piece.includes(" ")) return undefined;
  return { ...specialToken(id, piece), ...userDefinedFlags(spacing) };
}

/** Refuses, by name, a model whose ids could not be given exactly. */
export function checkSupported({ trainer, normalizer }: PieceModel): void {
  if (trainer.modelType !== ModelType.BPE) {
    const [name] = Object.entries(ModelType).find(([, type]) => type === trainer.modelType) ?? [];
    if (!name) throw malformed(`the SentencePiece model has no type ${trainer.modelType}`);
    throw unsupported(`a SentencePiece ${name} model`, "Pairmill runs those with model_type=bpe");
  }
  const hint = "Pairmill runs models with normalization_rule_name=identity, such as Llama 2";
  if (normalizer.precompiledCharsmap.length > 0) {
    throw unsupported(`SentencePiece's normalization rule ${quote(normalizer.name)}`, hint);
  }
  const spacesHint = "Pairmill runs models that write a space as ▁ before a word";
  if (!normalizer.escapeWhitespaces) {
    throw unsupported("SentencePiece's escape_whitespaces=false", spacesHint);
  }
  if (trainer.treatWhitespaceAsSuffix && normalizer.addDummyPrefix) {
    throw unsupported("SentencePiece's treat_whitespace_as_suffix", spacesHint);
  }
}

/** Makes the checks that SentencePiece makes when it loads a model. */
export function checkPieces({ pieces, trainer }: PieceModel): void {
  if (pieces.length > MAX_VOCAB_SIZE) throw malformed(`the model has ${pieces.length} pieces`);
  const seen = new Set<string>();
  for (const [id, { piece, score, type }] of pieces.entries()) {
    if (piece === "") throw malformed(`piece ${id} is empty`);
    if (piece.length >= MAX_PIECE_LENGTH) throw malformed(`piece ${id} is too long`);
    if (!Number.isFinite(score)) throw malformed(`piece ${id} has the score ${score}`);
    if (type < PieceType.Normal || type > PieceType.Byte)
      throw malformed(`piece ${id} has no type`);
    if (seen.has(piece)) throw malformed(`the piece ${quote(piece)} is there twice`);
    seen.add(piece);
  }
  const ofType = (wanted: number): string[] =>
    pieces.filter(({ type }) => type === wanted).map(({ piece }) => piece);
  const bytes = trainer.byteFallback ? BYTE_PIECES : [];
  if (ofType(PieceType.Byte).sort().join() !== bytes.join()) {
    throw malformed(`the model must have ${bytes.length} byte pieces, to suit its byte_fallback`);
  }
  const unknowns = ofType(PieceType.Unknown).length;
  if (unknowns > 1 || (unknowns === 0 && !trainer.byteFallback)) {
    throw malformed(`the model has ${unknowns} unknown pieces, not one`);
  }
}
