import type { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import type { ByteWindow } from "../../bytes/byte-window.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { bufferHint, overLimit } from "../../documents/room.ts";
import type { Range } from "../../files/ranges.ts";
import type { Cut, Cuts } from "./cuts.ts";

/** The raw text between two cuts. */
export interface Piece {
  bytes: Buffer;
  /** The offset of `bytes` in the file. */
  start: number;
  /** Whether its first document began in an earlier piece. */
  continues: boolean;
  /** Whether its last document goes on in the next piece. */
  open: boolean;
  range: Range;
}

export interface TextChunks {
  location: string;
  /** The offset of the text's first byte, after any byte-order mark. */
  textStart: number;
  /** The offset of the first chunk: `textStart`, or early enough for the range's context. */
  chunksStart: number;
  /** They run to the end of the text, but are read only as far as needed. */
  chunks: AsyncIterable<Uint8Array>;
}

/**
 * The text from the first cut at or after a range's start to the first at or after its end, in
 * pieces of about `chunkBytes` whose ranges tile it. The text's two ends are cuts as well.
 */
export async function* readPieces(
  text: TextChunks,
  [start, end]: Range,
  cuts: Cuts,
  window: ByteWindow,
  needs: ReadNeeds,
): AsyncGenerator<Piece> {
  const { textStart } = text;
  /** The cut where the next piece starts, once the range's first one is found. */
  let from: Cut | undefined = start <= textStart ? { at: textStart, open: false } : undefined;
  let rangeStart = start;
  /** No cut is wanted before `searched`. The window holds the context of all before `decided`. */
  let searched = Math.max(start, textStart + 1);
  let decided = 0;

  const find = (which: "first" | "last", low: number, high: number): Cut | undefined => {
    const cut = cuts[which](window.bytes, low - window.start, high - window.start);
    return cut && { at: cut.at + window.start, open: cut.open };
  };
  const take = (to: Cut, rangeEnd: number): Piece => {
    const first = from ?? to;
    const bytes = window.bytes.subarray(first.at - window.start, to.at - window.start);
    const range: Range = [rangeStart, rangeEnd];
    [from, rangeStart] = [to, rangeEnd];
    return { bytes, start: first.at, continues: first.open, open: to.open, range };
  };
  /** The range's last piece, if the window holds its end. A range with no cut of its own is empty. */
  const takeLast = (): Piece | undefined => {
    if (!from) {
      from = find("first", searched, Math.min(decided, end));
      searched = from ? from.at + 1 : Math.max(searched, decided);
      if (!from) return decided >= end ? take({ at: window.end, open: false }, end) : undefined;
    }
    const to = find("first", Math.max(searched, end), decided);
    return to && take(to, end);
  };
  const dropBefore = (position: number): void => {
    const at = Math.min(position, window.end) - window.start;
    window.dropFirst(Math.max(0, cuts.contextStart(window.bytes, at)));
  };

  window.moveTo(text.chunksStart);
  if (end <= textStart || (!from && cuts.hasNone)) {
    return yield take({ at: textStart, open: false }, end);
  }
  for await (const chunk of text.chunks) {
    const earlierLength = window.bytes.length;
    window.append(chunk);
    const earlier = decided;
    decided = Math.max(decided, window.start + cuts.decidableEnd(window.bytes, earlierLength));
    const last = takeLast();
    if (last) return yield last;
    if (!from) {
      if (decided > earlier) dropBefore(searched);
    } else if (window.end - from.at >= needs.chunkBytes) {
      const to = find("last", searched, Math.min(decided, end));
      searched = Math.max(searched, decided);
      if (to) {
        yield take(to, to.at);
        dropBefore(to.at);
      }
    }
    const heldFrom = from?.at ?? searched;
    if (window.end - heldFrom > needs.bufferBytes + cuts.leastContext) {
      throw noPlaceToCut(text.location, heldFrom, cuts, needs);
    }
  }
  decided = window.end;
  yield takeLast() ?? take({ at: window.end, open: false }, end);
}

export function noPlaceToCut(
  location: string,
  byteOffset: number,
  cuts: Cuts,
  needs: ReadNeeds,
): PairmillError {
  const place = `${showLocation(location)}, byte ${formatCount(byteOffset)}`;
  const problem = `more than ${formatCount(needs.bufferBytes)} bytes of text have no place to cut`;
  const way = cuts.skipsBadLines
    ? '`onError: "skip"` must hold whole lines, so pass `onError: "replace"`'
    : 'split the text into documents with `documents: "lines"` or `separator`';
  return overLimit(`${place}: ${problem}`, bufferHint(needs, way));
}
