import {
  addCounts,
  BlockReader,
  BlockWriter,
  CountHistogram,
  type Counts,
  charLength,
  codePointAt,
  type Group,
  type Pacer,
} from "@pairmill/core/internal";
import { amountByFolds, MASKS } from "./folds.ts";

/** The bit of a mask, above the folds' own, that says that a counts file holds the word. */
const GIVEN = MASKS;
/** A count and a mask go through `addCounts` as one number, with the mask in its low bits. */
const COUNT_UNIT = 2 * GIVEN;
/** Keeps that number exact. No forecast depends on how far above this a count is. */
const MAX_COUNT = 2 ** 30;
/** At most this much is kept to time the learner on, which takes it about a second. */
const KEPT = { words: 2 ** 18, bytes: 2 ** 23 };

/** An amount that grows with the text. */
export interface Curve {
  /** From `amountByFolds`, without the words of counts files. */
  byFolds: number[];
  /** What the counts files among the inputs hold. */
  given: number;
}

/** What one pass over a sample's distinct words finds. */
export interface WordStats {
  words: Curve;
  wordBytes: Curve;
  characters: Curve;
  groups: Group[];
  /** The counts of some of the words, evenly chosen. */
  kept: Uint8Array[];
}

/** Takes the counts of each fold. `maxWords` is a bound on the distinct words of them all. */
export async function measureWords(
  folds: Counts[],
  given: Counts,
  { maxWords, isCyclic }: { maxWords: number; isCyclic: boolean },
  pacer: Pacer,
): Promise<WordStats> {
  const [words, wordBytes, characters] = [0, 1, 2].map(() => new Float64Array(2 * GIVEN));
  const charMasks = new Int32Array(0x110000);
  const histogram = new CountHistogram();
  const [all, some] = [new BlockWriter(), new BlockWriter()];
  const kept: Uint8Array[] = [];
  const keepOneIn = Math.ceil(maxWords / KEPT.words);
  let [index, keptBytes] = [0, 0];

  const sources = [...folds, given].map((counts, bit) => withFoldBit(counts, 2 ** bit));
  for await (const block of addCounts(sources)) {
    for (const word = new BlockReader(block); word.next(); index++) {
      const { start, end } = word;
      const count = Math.floor(word.count / COUNT_UNIT);
      const mask = word.count - count * COUNT_UNIT;
      words[mask]++;
      wordBytes[mask] += end - start;
      for (let at = start; at < end; at += charLength(block[at]))
        charMasks[codePointAt(block, at)] |= mask;
      all.add(block, start, end, count);
      if (index % keepOneIn !== 0 || keptBytes >= KEPT.bytes) continue;
      some.add(block, start, end, count);
      keptBytes += end - start;
    }
    histogram.add(all.take());
    if (!some.isEmpty) kept.push(some.take().slice());
    if (pacer.isDue) await pacer.pause();
  }
  for (let point = 0; point < charMasks.length; point++) characters[charMasks[point]]++;
  return {
    words: curveOf(words, isCyclic),
    wordBytes: curveOf(wordBytes, isCyclic),
    characters: curveOf(characters, isCyclic),
    groups: histogram.groups(),
    kept,
  };
}

async function* withFoldBit(counts: Counts, bit: number): AsyncGenerator<Uint8Array> {
  const writer = new BlockWriter();
  for await (const block of counts) {
    for (const word = new BlockReader(block); word.next(); )
      writer.add(block, word.start, word.end, Math.min(word.count, MAX_COUNT) * COUNT_UNIT + bit);
    yield writer.take();
  }
}

function curveOf(byMask: Float64Array, isCyclic: boolean): Curve {
  const given = byMask.subarray(GIVEN).reduce((sum, amount) => sum + amount, 0);
  return { byFolds: amountByFolds(byMask, isCyclic), given };
}
