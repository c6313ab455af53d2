import { CLASS_RUNS } from "./classes.generated.ts";
import { CharClass } from "./kinds.ts";
import { CODE_POINTS, fillRuns } from "./runs.ts";

/** Writes the Unicode 16 class of each of the 0x110000 code points into a zeroed table. */
export function fillClassTable(table: Uint8Array): void {
  fillRuns(table, CLASS_RUNS);
}

let classes: Uint8Array | undefined;

export function classOf(codePoint: number): CharClass {
  classes ??= fillRuns(new Uint8Array(CODE_POINTS), CLASS_RUNS);
  return classes[codePoint] as CharClass;
}

export function isSpace(charClass: CharClass): boolean {
  return charClass === CharClass.Blank || charClass === CharClass.Newline;
}
