import { invalidOption } from "../option.ts";
import { modelOf, type Tokenizer, tokenizerOf } from "../tokenizer/tokenizer.ts";
import { decodePieceModel, encodePieceModel } from "./protobuf.ts";
import { checkPieces, checkSupported, modelOfPieces } from "./read-pieces.ts";
import { keepsItsPieces, piecesOfModel } from "./write-pieces.ts";

/**
 * Loads the bytes of a SentencePiece `.model` file, with SentencePiece's own ids and decoding.
 * Control pieces are its special tokens. A Unigram model or a normalization rule is refused by name.
 *
 * @example
 * ```ts
 * const tokenizer = fromSentencePiece(await readFile("tokenizer.model"));
 * ```
 */
export function fromSentencePiece(bytes: Uint8Array): Tokenizer {
  if (!(bytes instanceof Uint8Array)) {
    throw invalidOption("fromSentencePiece takes a Uint8Array", "read the file with no encoding");
  }
  const source = decodePieceModel(bytes);
  checkSupported(source);
  checkPieces(source);
  return tokenizerOf(modelOfPieces(source));
}

/**
 * The bytes of a SentencePiece `.model` file. A tokenizer whose ids it would change is refused.
 *
 * @example
 * ```ts
 * const tokenizer = await train(sentences, { sentencepiece: true, vocabSize: 32000 });
 * await writeFile("tokenizer.model", toSentencePiece(tokenizer));
 * ```
 */
export function toSentencePiece(tokenizer: Tokenizer): Uint8Array {
  return encodePieceModel(piecesOfModel(modelOf(tokenizer)));
}

/**
 * @internal The tokenizer together with the `.model` file from its folder, which extending and
 * exporting then keep. Undefined if that file has other pieces.
 */
export function withSentencePiece(tokenizer: Tokenizer, bytes: Uint8Array): Tokenizer | undefined {
  const source = decodePieceModel(bytes);
  checkPieces(source);
  const model = { ...modelOf(tokenizer), sentencepiece: source };
  return keepsItsPieces(model) ? tokenizerOf(model) : undefined;
}
