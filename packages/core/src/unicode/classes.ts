import { CLASS_RUNS } from "./classes.generated.ts";
import { CharClass } from "./kinds.ts";
import { CODE_POINTS, fillRuns } from "./runs.ts";
import { codePointAt } from "./utf8.ts";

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

/** Whether the character at `at`, in valid UTF-8, is white space. */
export function isSpaceAt(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] > 0x20 && bytes[at] < 0x80) return false;
  return isSpace(classOf(codePointAt(bytes, at)));
}
