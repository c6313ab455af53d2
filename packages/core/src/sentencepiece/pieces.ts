// What a SentencePiece model holds, as plain values. The names are those of sentencepiece_model.proto.
import { byteToken } from "../pipeline/components/byte-fallback.ts";
import type { PieceSettings } from "./options.ts";

/** Stands for a space in a piece. */
export const META_SPACE = "▁";

export const PieceType = { Normal: 1, Unknown: 2, Control: 3, UserDefined: 4, Unused: 5, Byte: 6 };
export const ModelType = { Unigram: 1, BPE: 2, Word: 3, Char: 4 };

export const BYTE_PIECES: readonly string[] = Array.from({ length: 256 }, (_, byte) =>
  byteToken(byte),
);

export interface Piece {
  piece: string;
  /** Of the neighbours that spell a piece, those with the highest score merge first. */
  score: number;
  type: number;
}

export interface TrainerSpec {
  modelType: number;
  vocabSize: number;
  characterCoverage: number;
  maxSentencepieceLength: number;
  splitByUnicodeScript: boolean;
  splitByWhitespace: boolean;
  splitByNumber: boolean;
  treatWhitespaceAsSuffix: boolean;
  splitDigits: boolean;
  allowWhitespaceOnlyPieces: boolean;
  byteFallback: boolean;
  unkId: number;
  bosId: number;
  eosId: number;
  padId: number;
  unkSurface: string;
  unkPiece: string;
  bosPiece: string;
  eosPiece: string;
  padPiece: string;
}

export interface NormalizerSpec {
  name: string;
  precompiledCharsmap: Uint8Array;
  addDummyPrefix: boolean;
  removeExtraWhitespaces: boolean;
  escapeWhitespaces: boolean;
}

/** The content of a `.model` file. */
export interface PieceModel {
  /** In id order. A tokenizer that was just trained has none here: its merges give the scores. */
  pieces: Piece[];
  trainer: TrainerSpec;
  normalizer: NormalizerSpec;
}

/** What a file means by the fields that it leaves out. */
export const DEFAULT_TRAINER: TrainerSpec = {
  modelType: ModelType.Unigram,
  vocabSize: 8000,
  characterCoverage: Math.fround(0.9995),
  maxSentencepieceLength: 16,
  splitByUnicodeScript: true,
  splitByWhitespace: true,
  splitByNumber: true,
  treatWhitespaceAsSuffix: false,
  splitDigits: false,
  allowWhitespaceOnlyPieces: false,
  byteFallback: false,
  unkId: 0,
  bosId: 1,
  eosId: 2,
  padId: -1,
  unkSurface: " ⁇ ",
  unkPiece: "<unk>",
  bosPiece: "<s>",
  eosPiece: "</s>",
  padPiece: "<pad>",
};

/** The settings of Llama 2 and Mistral, which are Pairmill's defaults. */
export const LLAMA_TRAINER: TrainerSpec = {
  ...DEFAULT_TRAINER,
  modelType: ModelType.BPE,
  characterCoverage: 0.99995,
  splitDigits: true,
  allowWhitespaceOnlyPieces: true,
  byteFallback: true,
};

export const DEFAULT_NORMALIZER: NormalizerSpec = {
  name: "",
  precompiledCharsmap: new Uint8Array(0),
  addDummyPrefix: true,
  removeExtraWhitespaces: true,
  escapeWhitespaces: true,
};

/** The pieces that come before the learned ones, and that are cut out of the training text. */
export function metaPieces(specials: string[], settings: PieceSettings | undefined): string[] {
  return settings?.byteFallback ? [...specials, ...BYTE_PIECES] : specials;
}
