import { countingBytes } from "@pairmill/core/internal";
import type { Bound } from "./interval.ts";
import type { Layout } from "./layout.ts";
import type { Vocabulary, Words } from "./vocabulary.ts";

/** Each try at a number of tables that fit is this much larger than the last. */
const STEP = 1.1;
/** In a counts file, a word has a length and a count, and both are nearly always one byte. */
const RECORD_EXTRA_BYTES = 2;

/** The counting tables of a run. */
export interface Tables {
  count: number;
  /** Summed over them all, so a word counts once for each table that holds it. */
  words: Words;
  /** What one machine's threads hold at their peak. */
  memoryBytes: number;
}

export function countsFileBytes({ distinctWords, wordBytes }: Words): number {
  return wordBytes + RECORD_EXTRA_BYTES * distinctWords;
}

/** A thread starts a new table at each of its `saves`, and whenever one is full. */
export function forecastTables(
  vocabulary: Vocabulary,
  layout: Layout,
  saves: number,
  bound: Bound,
): Tables {
  const { machines, threads, tableBytes } = layout;
  const planned = Math.max(layout.tables, saves * machines * threads);
  const partsOf = (count: number): ReturnType<Vocabulary["ofParts"]> =>
    vocabulary.ofParts(count, bound, layout.isFannedOut);
  const bytesOf = ({ distinctWords, wordBytes }: Words, weight: number): number =>
    countingBytes(weight * distinctWords, weight * wordBytes);

  let count = planned;
  while (bytesOf(partsOf(count).mean, 1) > tableBytes) count *= STEP;
  const { distinctWords, wordBytes } = partsOf(count).mean;

  const { mean, weights } = partsOf(planned);
  let memoryBytes = 0;
  for (let thread = 0; thread < threads; thread++) {
    // Memory never shrinks, so a thread holds as much as its largest table took.
    const [from, to] = [thread, thread + 1].map((edge) => (edge * weights.length) / threads);
    const own = machines > 1 ? weights : weights.slice(Math.floor(from), Math.ceil(to));
    let weight = Math.max(...own);
    while (bytesOf(mean, weight) > tableBytes) weight /= STEP;
    memoryBytes += bytesOf(mean, weight);
  }
  const words = { distinctWords: count * distinctWords, wordBytes: count * wordBytes };
  return { count, words, memoryBytes };
}
