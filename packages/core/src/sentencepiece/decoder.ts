import type { Decoder } from "../pipeline/component.ts";
import { decodeKeepingBytes } from "../unicode/kept-bytes.ts";
import { META_SPACE, type PieceModel, PieceType } from "./pieces.ts";

/**
 * Decodes as SentencePiece does. Unlike the components of tokenizer.json, it spoils only the invalid
 * bytes of a run, never takes a byte piece for the prefix, and has a text for the unknown piece.
 */
export function pieceDecoder({ pieces, trainer, normalizer }: PieceModel): Decoder {
  const { addDummyPrefix, removeExtraWhitespaces } = normalizer;
  const types = new Map(
    pieces.filter(({ type }) => type !== PieceType.Normal).map(({ piece, type }) => [piece, type]),
  );
  return (tokens, keepsBytes) => {
    let text = "";
    let mayStrip = addDummyPrefix || removeExtraWhitespaces;
    const run: number[] = [];
    const endRun = (): void => {
      if (run.length === 0) return;
      const decoded = decodeKeepingBytes(Uint8Array.from(run.splice(0)));
      text += keepsBytes ? decoded : decoded.toWellFormed();
    };
    for (const token of tokens) {
      const type = types.get(token);
      if (type === PieceType.Byte) {
        run.push(Number(token.slice(1, 5)));
        continue;
      }
      endRun();
      const strips = mayStrip && text === "" && token.startsWith(META_SPACE);
      if (strips) mayStrip = removeExtraWhitespaces;
      const piece = strips ? token.slice(1) : token;
      text += type === PieceType.Unknown ? trainer.unkSurface : piece.replaceAll(META_SPACE, " ");
    }
    endRun();
    return [text];
  };
}
