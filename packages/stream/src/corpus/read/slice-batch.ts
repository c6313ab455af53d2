import type { Batch, WordSettings } from "@pairmill/core/internal";
import type { StreamBatch } from "../documents/reader.ts";
import { type CutTest, cutTestFor } from "../documents/safe-cuts.ts";

/** A place to cut a batch: an offset in its bytes, and the document that goes on from there. */
interface Cut {
  document: number;
  byte: number;
}

/** How many positions a batch takes: one for each byte and each finished document. */
export function widthOf({ bytes, ends, open }: StreamBatch): number {
  return bytes.length + ends.length - Number(open);
}

/** The part from the first cut at or after position `from` to the first at or after `to`. */
export function sliceBatch(
  batch: StreamBatch,
  from: number,
  to: number,
  isSafe: CutTest | null,
): StreamBatch {
  const first = cutAt(batch, from, isSafe);
  const last = cutAt(batch, to, isSafe);
  const isInside = last.byte > Math.max(first.byte, batch.ends[last.document - 1] ?? 0);
  const end = last.document + Number(isInside);
  const ends = batch.ends.subarray(first.document, end);
  const within = (marks: number[]): number[] =>
    marks.filter((at) => at >= first.byte && at < last.byte).map((at) => at - first.byte);
  const isWhole = first.byte === 0 && !isInside;
  return {
    bytes: batch.bytes.subarray(first.byte, last.byte),
    ends: isWhole ? ends : ends.map((at) => Math.min(at, last.byte) - first.byte),
    open: isInside || (batch.open && ends.length > 0 && end === batch.ends.length),
    continues:
      first.byte > (batch.ends[first.document - 1] ?? 0) ||
      (first.document === 0 && batch.continues),
    areLines: batch.areLines,
    skippedAt: within(batch.skippedAt),
    repairedAt: within(batch.repairedAt),
    places: batch.places?.subarray(first.document, end),
    records: batch.records?.slice(first.document, end),
  };
}

/** Splits text into slices of about the same size, where the pattern ends a word anyway. */
export function splitBatch(batch: Batch, slices: number, words: WordSettings): Batch[] {
  const whole = { ...batch, open: false, skippedAt: [], repairedAt: [] };
  const edge = (slice: number): number => Math.floor((widthOf(whole) * slice) / slices);
  const isSafe = cutTestFor(words);
  return Array.from({ length: slices }, (_, i) => sliceBatch(whole, edge(i), edge(i + 1), isSafe));
}

function cutAt(batch: StreamBatch, position: number, isSafe: CutTest | null): Cut {
  const { bytes, ends } = batch;
  if (position >= widthOf(batch)) return { document: ends.length, byte: bytes.length };
  let document = 0;
  while (ends[document] + document < position) document++;
  const start = ends[document - 1] ?? 0;
  const text = bytes.subarray(start, ends[document]);
  let at = position - document - start;
  if (at === 0) return { document, byte: start };
  for (; isSafe && at < text.length; at++) {
    if (isSafe(text, at)) return { document, byte: start + at };
  }
  return { document: document + 1, byte: ends[document] };
}
