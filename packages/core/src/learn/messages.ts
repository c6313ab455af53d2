// The learner talks to its segments in arrays of numbers, which can cross to another thread through
// shared memory. A request starts with its operation. A reply has, for each segment: the positions in
// its lists, its room for them, the length of its report, and the report.
//
// A report on pairs has a section for each merge or token asked about. A section has a row for each
// neighbour, and takes two numbers a row (see assembly/learn/rows.ts).
import type { Encoding } from "./encoding.ts";

export const Operation = {
  /** Byte length, then a block of counts packed into the numbers. Only one thread gets each block. */
  Words: 0,
  /** The fields of `Layout`: five numbers, then three lists, each after its length. */
  LayOut: 1,
  /** Number of tokens. Readies `Successors`, and reports the most rows that each token can have. */
  Recount: 2,
  /** Start and end of a range of tokens. Reports the tokens that follow each. */
  Successors: 3,
  /** Number of tokens. Compacts the cells and drops all lists. */
  Compact: 4,
  /** Number, left id and right id of each pair to list. */
  List: 5,
  /**
   * The index at which the merges start. Then, for each section of the last report, the neighbour and
   * number of each list to keep, and -1. Then each merge: pair number, left, right, new id.
   */
  Merge: 6,
  /** As `Merge`, but no lists will be kept of these merges, since `Compact` comes next. */
  LastMerge: 7,
  /** Reports the counts of all pairs, summed. */
  Total: 8,
} as const;

/** As the pair number of a `LastMerge` that follows `List`: look for the pair in all the cells. */
export const NO_LIST = 0;

export function needsReply(request: Float64Array): boolean {
  return request[0] !== Operation.Words;
}

/** A request asks for several merges only while their pairs have this many occurrences in all. */
export const BATCH_OCCURRENCES: number = 1 << 15;

/** The most rows in a report: two for each occurrence or token, and the ends of the sections. */
export function reportRows(vocabSize: number): number {
  return Math.max(3 * BATCH_OCCURRENCES, 2 * vocabSize + 1);
}

/** From the segments' bounds: ranges of tokens whose successors are sure to fit in one report. */
export function reportRanges(bounds: Float64Array[], vocabSize: number): [number, number][] {
  const ranges: [number, number][] = [];
  // No words make no segment.
  const tokens = bounds.at(0)?.length ?? 0;
  let rowsLeft = 0;
  for (let token = 0; token < tokens; token++) {
    const rows = 1 + bounds.reduce((most, bound) => Math.max(most, bound[token]), 0);
    if (rows > rowsLeft) {
      ranges.push([token, token]);
      rowsLeft = reportRows(vocabSize);
    }
    ranges[ranges.length - 1][1]++;
    rowsLeft -= rows;
  }
  return ranges;
}

export interface Layout extends Encoding {
  vocabSize: number;
  /** The highest number that a pair may have. */
  lists: number;
  /** The words' distinct counts, rising. */
  weights: ArrayLike<number>;
}

export function packWords(block: Uint8Array, reuse: Float64Array): Float64Array {
  const length = 2 + Math.ceil(block.length / 8);
  const request = length <= reuse.length ? reuse.subarray(0, length) : new Float64Array(length);
  request[0] = Operation.Words;
  request[1] = block.length;
  unpackWords(request).set(block);
  return request;
}

export function unpackWords(request: Float64Array): Uint8Array {
  return new Uint8Array(request.buffer, request.byteOffset + 16, request[1]);
}

export function packLayout(layout: Layout): Float64Array {
  const { tokens, vocabSize, lists, idBytes, byCodePoint, weights, symbols, merges } = layout;
  const head = [Operation.LayOut, tokens, vocabSize, lists, idBytes, Number(byCodePoint)];
  const parts = [
    head,
    [weights.length],
    weights,
    [symbols.length],
    symbols,
    [merges.length],
    merges,
  ];
  const request = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    request.set(part, offset);
    offset += part.length;
  }
  return request;
}

export function unpackLayout(request: Float64Array): Layout {
  const [, tokens, vocabSize, lists, idBytes, byCodePoint] = request;
  let offset = 6;
  const [weights, symbols, merges] = [0, 1, 2].map(() => {
    const start = offset + 1;
    offset = start + request[offset];
    return request.subarray(start, offset);
  });
  return {
    tokens,
    vocabSize,
    lists,
    idBytes,
    byCodePoint: byCodePoint === 1,
    weights,
    symbols,
    merges,
  };
}
