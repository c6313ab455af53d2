import type { OffsetList } from "@pairmill/core/internal";
import type { ReadSettings } from "../../documents/options.ts";
import { scanLines } from "../../kernel/find-byte.ts";
import { isBlank, NEWLINE } from "./lines.ts";

/**
 * Adds the end of each document in `bytes[from, to)`, which is not empty. `continues` says that
 * the text goes on from an inner cut.
 */
type AddEnds = (
  bytes: Uint8Array,
  from: number,
  to: number,
  ends: OffsetList,
  continues: boolean,
) => void;

export const ADD_ENDS: Record<ReadSettings["documents"], AddEnds> = {
  file: (_bytes, _from, to, ends) => ends.push(to),
  lines: addLineEnds,
  paragraphs: addParagraphEnds,
};

function addLineEnds(bytes: Uint8Array, from: number, to: number, ends: OffsetList): void {
  scanLines(bytes, from, to - 1, ends);
  ends.push(to);
}

function addParagraphEnds(
  bytes: Uint8Array,
  from: number,
  to: number,
  ends: OffsetList,
  continues: boolean,
): void {
  const first = ends.length;
  addLineEnds(bytes, from, to, ends);
  const { items, length } = ends;
  let kept = first;
  // An inner cut is never in a blank line, although the rest of its line may look like one.
  let wasBlank = !continues && isBlankLine(bytes, from, items[first]);
  for (let line = first + 1; line < length; line++) {
    const blank = isBlankLine(bytes, items[line - 1], items[line]);
    if (wasBlank && !blank) items[kept++] = items[line - 1];
    wasBlank = blank;
  }
  items[kept] = to;
  ends.length = kept + 1;
}

/** Looks from the end, as lines are indented far more often than they are padded. */
function isBlankLine(bytes: Uint8Array, start: number, end: number): boolean {
  let at = bytes[end - 1] === NEWLINE ? end - 2 : end - 1;
  while (at >= start && isBlank(bytes[at])) at--;
  return at < start;
}
