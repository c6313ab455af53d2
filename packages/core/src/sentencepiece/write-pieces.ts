// The SentencePiece model with the ids of a tokenizer.
import { readRoles } from "../formats/config.ts";
import { inexpressible, quote } from "../formats/fields.ts";
import { lastMerges } from "../formats/ranks.ts";
import { stagesOf } from "../pipeline/stages.ts";
import { fallbackIds } from "../tokenizer/alphabet.ts";
import { type AddedToken, hasAffixes, type Model } from "../tokenizer/model.ts";
import { mergeablePieces } from "./merges.ts";
import {
  DEFAULT_NORMALIZER,
  LLAMA_TRAINER,
  META_SPACE,
  type Piece,
  type PieceModel,
  PieceType,
  type TrainerSpec,
} from "./pieces.ts";
import { type Spacing, spacingOf } from "./pipeline.ts";
import { userDefinedFlags } from "./user-pieces.ts";

const refuse = (feature: string): Error => inexpressible("SentencePiece", feature);

/** The pieces that a tokenizer came with stay as they were. Any others get scores after them. */
export function piecesOfModel(model: Model): PieceModel {
  const { sentencepiece: source } = model;
  if (source && keepsItsPieces(model)) {
    const added = typedPieces(model, source.pieces.length);
    const all = [...source.pieces, ...scoredAfter(source.pieces, added)];
    return { ...source, pieces: all, trainer: { ...source.trainer, vocabSize: all.length } };
  }
  const spacing = expressibleSpacing(model);
  const pieces = typedPieces(model, 0);
  scoreByMerges(pieces, model);
  return {
    pieces,
    trainer: trainerSpec(model, source?.trainer ?? LLAMA_TRAINER),
    normalizer: { ...DEFAULT_NORMALIZER, ...spacing, name: "identity" },
  };
}

/**
 * Whether a tokenizer came with pieces, and its tokens still begin with them. Publishers rename
 * control pieces in tokenizer.json, which changes no text's ids.
 */
export function keepsItsPieces({ tokens, sentencepiece }: Model): boolean {
  const pieces = sentencepiece?.pieces ?? [];
  const agrees = ({ piece, type }: Piece, id: number): boolean =>
    tokens[id] === piece || (type !== PieceType.Normal && tokens[id] !== undefined);
  return pieces.length > 0 && pieces.every(agrees);
}

function typedPieces(model: Model, firstId: number): Piece[] {
  const types = new Map<number, number>();
  for (const { id, special } of model.added) {
    types.set(id, special ? PieceType.Control : PieceType.UserDefined);
  }
  for (const id of fallbackIds(model).values()) types.set(id, PieceType.Byte);
  if (model.unkId !== null) types.set(model.unkId, PieceType.Unknown);
  return Array.from(model.tokens.slice(firstId), (piece, index) => {
    const id = firstId + index;
    if (piece === undefined) throw refuse(`the id ${id}, which has no token`);
    if (piece.includes("\0")) throw refuse(`the token ${quote(piece)}, which holds U+0000`);
    return { piece, score: 0, type: types.get(id) ?? PieceType.Normal };
  });
}

/** New merges come after all the old ones, even Llama 2's spaces, where a float moves by 64. */
function scoredAfter(old: readonly Piece[], added: Piece[]): Piece[] {
  let lowest = old.reduce((least, { score }) => Math.min(least, score), 0);
  return added.map((piece) => {
    if (piece.type !== PieceType.Normal) return piece;
    lowest = Math.fround(lowest - Math.max(1, -lowest * 2 ** -23));
    return { ...piece, score: lowest };
  });
}

/** Scores are 0, -1, -2 and on: the merged pieces in the order of their merges, then the rest. */
function scoreByMerges(pieces: Piece[], model: Model): void {
  const { merges } = model;
  const isMerged = (id: number): boolean =>
    pieces[id].type === PieceType.Normal || pieces[id].type === PieceType.UserDefined;
  // A converted file lists every way to split a token, so a token may have several merges.
  const mergesOf: number[][] = pieces.map(() => []);
  for (let at = 0; at < merges.length; at += 3) {
    const id = merges[at + 2];
    if (!isMerged(merges[at]) || !isMerged(merges[at + 1]) || !isMerged(id)) {
      throw refuse(`the merge that makes ${quote(pieces[id].piece)}`);
    }
    mergesOf[id].push(at);
  }
  const ranks = Uint32Array.from(pieces.keys(), (id) => merges.length / 3 + id);
  lastMerges(mergeablePieces(pieces), (id, left, right) => {
    const at = mergesOf[id].findLast((each) => merges[each] === left);
    if (at === undefined) {
      const [a, b] = [left, right].map((part) => quote(pieces[part].piece));
      throw refuse(`a token that no merge makes, and would join ${a} and ${b}`);
    }
    ranks[id] = model.ranks?.[at / 3] ?? at / 3;
    return ranks[id];
  });
  const normal = [...pieces.keys()].filter((id) => pieces[id].type === PieceType.Normal);
  normal.sort((a, b) => ranks[a] - ranks[b]);
  normal.forEach((id, place) => {
    const isTied = place > 0 && ranks[id] === ranks[normal[place - 1]];
    pieces[id].score = isTied ? pieces[normal[place - 1]].score : -place;
  });
}

function expressibleSpacing(model: Model): Spacing {
  const { steps, splits, alphabet } = stagesOf(model.pipeline);
  if (alphabet === "bytes") throw refuse("a byte-level alphabet");
  if (steps.length > 0 || splits.length > 0) {
    throw refuse(`the pre_tokenizer ${model.pipeline.pre_tokenizer?.type}`);
  }
  const spacing = spacingOf(model.pipeline.normalizer);
  if (!spacing) throw refuse(`a normalizer that does other than write spaces as ${META_SPACE}`);
  if (hasAffixes(model)) throw refuse("a prefix or suffix on tokens");
  if (model.ignoreMerges) throw refuse("ignore_merges");
  const bytes = fallbackIds(model).size;
  if (bytes > 0 && bytes < 256) throw refuse("byte fallback for only some bytes");
  if (bytes === 0 && (model.unkId === null || !model.fuseUnk)) {
    throw refuse("unknown characters that do not share one unknown token");
  }
  const odd = model.added.find((token) => !token.special && !isUserDefined(token, spacing));
  if (odd) throw refuse(`the way that the added token ${quote(odd.content)} is matched`);
  return spacing;
}

/** Whether an added token is found where SentencePiece would find it, with no prefix after it. */
function isUserDefined(token: AddedToken, spacing: Spacing): boolean {
  if (token.lstrip || token.rstrip || token.singleWord || token.content.includes(" ")) return false;
  if (userDefinedFlags(spacing).verbatim) return token.verbatim === true;
  return token.normalized || !token.content.includes(META_SPACE);
}

export function trainerSpec(model: Model, trained: TrainerSpec): TrainerSpec {
  const roles = readRoles(model);
  const idOf = (token: string | undefined): number => (token ? model.tokens.indexOf(token) : -1);
  return {
    ...trained,
    vocabSize: model.tokens.length,
    byteFallback: fallbackIds(model).size > 0,
    unkId: idOf(roles.unkToken),
    bosId: idOf(roles.bosToken),
    eosId: idOf(roles.eosToken),
    padId: idOf(roles.padToken),
    unkPiece: roles.unkToken ?? trained.unkPiece,
    bosPiece: roles.bosToken ?? trained.bosPiece,
    eosPiece: roles.eosToken ?? trained.eosPiece,
    padPiece: roles.padToken ?? trained.padPiece,
  };
}
