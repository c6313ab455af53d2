// How much memory learning takes. The learner sizes its structures with these functions, and the
// memory budget and the estimator add them up.
import { idBytesFor } from "./encoding.ts";

/** Up to this many tokens, a cell has 16 bits: one value is kept for the gap between words. */
export const NARROW_TOKENS = 0xffff;
/** The largest vocabulary to learn: each segment has tables of this size. */
export const MAX_LEARNED_TOKENS: number = 2 ** 22;
/** The counts that one segment takes in. Its worst case then still fits a WebAssembly memory. */
export const SEGMENT_BYTES: number = 2 ** 28;

/** What a segment's cells and position lists share. Lists get more as the cells shrink. */
export function workingBytes(cells: number, isWide: boolean): number {
  return cells * (isWide ? 6 : 4) + 2 ** 22;
}

/**
 * The cells to allow for a counts file of fragments, which a pass spelled when there were `tokens`.
 * Cells that widen before many merges have shrunk them take half as much again.
 */
export function fragmentCells(blockBytes: number, tokens: number, vocabSize: number): number {
  const widensSoon =
    tokens > NARROW_TOKENS / 2 && tokens < NARROW_TOKENS && vocabSize > NARROW_TOKENS;
  return Math.ceil((blockBytes / idBytesFor(tokens)) * (widensSoon ? 1.5 : 1));
}

/** Enough pairs that the table's floor seldom rises to a pair that will be merged. */
export function pairCapacity(merges: number): number {
  return Math.min(10_000_000, Math.max(600, 4 * merges));
}

export interface LearningSize {
  distinctWords: number;
  /** The distinct words' lengths, summed. */
  wordBytes: number;
  vocabSize: number;
  /** The tokens that learning starts with. */
  startTokens: number;
  threads: number;
}

/** For each token: the neighbour tables, spans and recount table of a segment. */
const SEGMENT_TOKEN_BYTES = 2 * (16 + 4) + 4 + 8;
/** For each token: the selector's sums, and the vocabulary's strings and arrays. */
const LEARNER_TOKEN_BYTES = 2 * (16 + 4) + 108;
/** For each pair that the table can hold: a segment's list, and its part of the index and filter. */
const SEGMENT_PAIR_BYTES = 4 + 17 * 2;
/** Likewise: the selector's entry, index, heap and selection, and the request to list it. */
const LEARNER_PAIR_BYTES = 24 + 4 * 2 + 16 + 4 + 24;
/** The recount's matrix, and a batch's request, report and log. */
const SEGMENT_FIXED_BYTES = 2 ** 23;

/** The peak memory of the learner's own structures. */
export function learningBytes(size: LearningSize): number {
  const { distinctWords, wordBytes, startTokens, threads } = size;
  const cells = wordBytes + distinctWords;
  const vocabSize = Math.min(size.vocabSize, startTokens + wordBytes);
  const pairs = pairCapacity(vocabSize - startTokens);
  const segments = threads * Math.ceil((cells + distinctWords + 1) / threads / SEGMENT_BYTES);
  const segment =
    workingBytes(cells / segments, startTokens >= NARROW_TOKENS) +
    SEGMENT_FIXED_BYTES +
    vocabSize * SEGMENT_TOKEN_BYTES +
    pairs * SEGMENT_PAIR_BYTES;
  const learner = pairs * LEARNER_PAIR_BYTES + vocabSize * LEARNER_TOKEN_BYTES;
  return Math.ceil(segments * segment + learner);
}
