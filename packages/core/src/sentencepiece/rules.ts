// SentencePiece's rules for the learner, which shows them a piece with one character for each byte.
import type { MergeRules } from "../learn/rules.ts";
import { Script } from "../unicode/kinds.ts";
import { charLength, isContinuation } from "../unicode/utf8.ts";
import { PieceClass, pieceClasses, type Separation } from "./characters.ts";

export function pieceRules(
  separation: Separation,
  maxChars: number,
): Required<Pick<MergeRules, "forbids" | "compareTies">> {
  const classes = pieceClasses(separation);
  return {
    forbids: (piece) => charsIn(piece) > maxChars || isMixed(piece, classes),
    compareTies: (a, b) => charsIn(a) - charsIn(b) || (a < b ? -1 : Number(a > b)),
  };
}

/**
 * A piece of several characters is spaces alone, or at most one space and then one script. A mark
 * inherits the script before it, if there is one.
 */
function isMixed(piece: string, classes: Uint8Array): boolean {
  let spaces = 0;
  let hasText = false;
  let script: number = Script.Inherited;
  for (let at = 0; at < piece.length; at += charLength(piece.charCodeAt(at))) {
    const found = classes[codePointIn(piece, at)];
    if (found === PieceClass.Space) {
      if (hasText) return true;
      spaces++;
      continue;
    }
    if (found === PieceClass.Alone || spaces > 1) return true;
    hasText = true;
    if (script === Script.Inherited) script = found;
    else if (found !== script && found !== Script.Inherited) return true;
  }
  return false;
}

function charsIn(piece: string): number {
  let chars = 0;
  for (let at = 0; at < piece.length; at++) if (!isContinuation(piece.charCodeAt(at))) chars++;
  return chars;
}

function codePointIn(piece: string, at: number): number {
  const lead = piece.charCodeAt(at);
  if (lead < 0x80) return lead;
  const length = charLength(lead);
  let codePoint = lead & (0x7f >> length);
  for (let i = 1; i < length; i++) codePoint = (codePoint << 6) | (piece.charCodeAt(at + i) & 0x3f);
  return codePoint;
}
