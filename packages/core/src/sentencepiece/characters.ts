// Which characters may be neighbours in a piece. Words are counted apart wherever two may not. That
// changes no merge, and leaves far fewer distinct words than splitting at spaces alone.
import { Script } from "../unicode/kinds.ts";
import { CODE_POINTS, fillRuns } from "../unicode/runs.ts";
import { SCRIPT_RUNS } from "../unicode/scripts.generated.ts";

/** What keeps characters apart, besides spaces. */
export interface Separation {
  splitDigits: boolean;
  splitScripts: boolean;
}

/** A character's class is its script, or one of these. */
export const PieceClass = { Space: 254, Alone: 255 };

export const SPACE = 0x20;
export const META_SPACE_CODE = 0x2581;
/** SentencePiece puts this in the place of a meta piece, and counts it as a character. */
export const BOUNDARY = 0x1f;
/** SentencePiece puts this in the place of a character that its alphabet lacks. */
export const UNKNOWN_MARK = 0x2585;

/** Writes the class of each of the 0x110000 code points into a zeroed table. */
function fillPieceClasses(table: Uint8Array, separation: Separation): Uint8Array {
  if (separation.splitScripts) fillRuns(table, SCRIPT_RUNS);
  if (separation.splitDigits) {
    table.fill(PieceClass.Alone, 0x30, 0x3a).fill(PieceClass.Alone, 0xff10, 0xff1a);
  }
  table[0] = table[BOUNDARY] = table[UNKNOWN_MARK] = PieceClass.Alone;
  table[SPACE] = table[META_SPACE_CODE] = PieceClass.Space;
  return table;
}

export function pieceClasses(separation: Separation): Uint8Array {
  return fillPieceClasses(new Uint8Array(CODE_POINTS), separation);
}

/** Whether some piece may hold characters of these two classes side by side. */
export function mayJoin(left: number, right: number): boolean {
  if (left === PieceClass.Alone || right === PieceClass.Alone) return false;
  if (left === PieceClass.Space) return true;
  if (right === PieceClass.Space) return false;
  return left === right || left === Script.Inherited || right === Script.Inherited;
}

/** What assembly/scan/neighbours.ts exports. */
export interface NeighbourExports {
  memory: { readonly buffer: ArrayBuffer };
  splitByNeighbours(): number;
}

/** Has a kernel's scanner end a word wherever no piece may span the place. */
export function splitByNeighbours(kernel: NeighbourExports, separation: Separation): void {
  const table = kernel.splitByNeighbours();
  fillPieceClasses(new Uint8Array(kernel.memory.buffer, table, CODE_POINTS), separation);
}
