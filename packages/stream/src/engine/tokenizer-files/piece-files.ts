// SentencePiece's `.model` files. Their code and its protobuf library load only when one is met.
import { PairmillError, type Tokenizer } from "@pairmill/core";
import { modelOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { RunOptions } from "../run-options.ts";

export const PIECE_FILE = "tokenizer.model";

type Warn = RunOptions["onProgress"];

const codec = (): Promise<typeof import("@pairmill/core/sentencepiece")> =>
  import("@pairmill/core/sentencepiece");

/** A model opens with a piece: two tags that are line feeds, and soon the tag of its score. */
export function looksLikePieces(bytes: Uint8Array): boolean {
  return bytes[0] === 0x0a && bytes[2] === 0x0a && bytes[4 + bytes[3]] === 0x15;
}

export async function readPieces(bytes: Uint8Array): Promise<Tokenizer> {
  return (await codec()).fromSentencePiece(bytes);
}

export async function writePieces(tokenizer: Tokenizer): Promise<Uint8Array> {
  return (await codec()).toSentencePiece(tokenizer);
}

/** The tokenizer, keeping the `.model` file from its folder if that has the same pieces. */
export async function withPiecesBeside(
  tokenizer: Tokenizer,
  bytes: Uint8Array,
  location: string,
  warn: Warn,
): Promise<Tokenizer> {
  let problem = "it has other pieces than the tokenizer.json beside it";
  try {
    const both = (await codec()).withSentencePiece(tokenizer, bytes);
    if (both) return both;
  } catch (error) {
    if (!(error instanceof PairmillError)) throw error;
    problem = error.message;
  }
  warn?.({ type: "warning", message: `${showLocation(location)} is not used: ${problem}` });
  return tokenizer;
}

/** The `.model` file that goes beside tokenizer.json, if the tokenizer has one. */
export async function piecesBeside(
  tokenizer: Tokenizer,
  warn: Warn,
): Promise<Uint8Array | undefined> {
  if (!modelOf(tokenizer).sentencepiece) return undefined;
  try {
    return await writePieces(tokenizer);
  } catch (error) {
    if (!(error instanceof PairmillError)) throw error;
    warn?.({ type: "warning", message: `${PIECE_FILE} is not written: ${error.message}` });
    return undefined;
  }
}
