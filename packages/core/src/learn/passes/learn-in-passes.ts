// Learns from words that do not fit in memory, with the same result.
//
// Take the place between two tokens of a word. Any pair that later spans it occurs no more often
// than the pair that is there now, and loses a tie to it. So the words can be cut at every pair
// below a floor, and that changes no merge at or above the floor. The fragments repeat far more
// than the words do, so their counts are small. One pass counts the pairs, a second counts the
// fragments, and the merges down to the floor are learned in memory. Then it starts again.
import type { Counts } from "../../counts/block.ts";
import { PairmillError } from "../../error.ts";
import type { Goal } from "../learner.ts";
import type { Priority, Vocabulary } from "../vocabulary.ts";
import type { Pass } from "./pass-counter.ts";
import { TopPairs } from "./top-pairs.ts";

/** Words that can be read many times. */
export interface PassSource {
  /** Gives every word to a `PassCounter`, or to one of several, and yields the sum of their counts. */
  run(pass: Pass): Counts;
}

/** Words or fragments that a `WordStore` keeps. */
export interface StoredWords extends PassSource {
  /** The share of the available memory that learning from them takes. They fit if it is at most 1. */
  readonly fill: number;
  /** Learns from them in memory, and adds the merges to the vocabulary. */
  learn(vocabulary: Vocabulary, goal: Goal, onMerges?: () => Promise<void>): Promise<void>;
  remove(): Promise<void>;
}

/** Keeps counts for later passes. `encodedAt` is as for `PassCounter`. */
export type WordStore = (words: Counts, encodedAt: number | null) => Promise<StoredWords>;

// These tune how many pairs a pass keeps. They change the number of passes, and never the result.
const FIRST_PAIRS_PER_TOKEN = 2;
const MAX_PAIRS_PER_MERGE = 3;
const SPARE_PAIRS = 1000;
const TARGET_FILL = 0.8;
const MAX_GROWTH = 4;

/** Adds merges to the vocabulary until it meets the goal. It calls `onMerges` as it goes. */
export async function learnInPasses(
  words: PassSource,
  store: WordStore,
  vocabulary: Vocabulary,
  { vocabSize, floor: lowestFloor }: Goal,
  onMerges?: () => Promise<void>,
): Promise<void> {
  let pairsPerToken = FIRST_PAIRS_PER_TOKEN;
  let sparePairs = SPARE_PAIRS;
  const pairsToKeep = (): number =>
    Math.min(
      Math.floor(pairsPerToken * vocabulary.size),
      MAX_PAIRS_PER_MERGE * (vocabSize - vocabulary.size) + sparePairs,
    );

  async function countPairs(source: PassSource, floor: Priority): Promise<TopPairs> {
    const top = new TopPairs(vocabulary, pairsToKeep() + 1);
    await top.read(source.run({ encoding: vocabulary.encoding(), keptPairs: null }), floor);
    return top;
  }

  /** `counted` holds the source's top pairs, if no merge has been made since they were counted. */
  async function learnDownTo(
    floor: Priority,
    source: PassSource,
    counted?: TopPairs,
  ): Promise<void> {
    for (let known = counted; vocabulary.size < vocabSize; known = undefined) {
      const top = known ?? (await countPairs(source, floor));
      if (!top.best) return;
      const tokens = vocabulary.size;
      const kept = Math.min(pairsToKeep(), top.length);
      // A pair that is cut cannot be merged, so the first of them can be the floor.
      const nextFloor = kept < top.length ? top.at(kept) : floor;
      if (kept === 0 || (nextFloor !== floor && vocabulary.compare(top.best, nextFloor) >= 0)) {
        // The best pair needs no fragments, so there is progress in any memory.
        vocabulary.add(top.best.left, top.best.right);
        // Any pairs before it were passed over, so more are kept from now on.
        pairsPerToken = (2 * kept + 1) / tokens;
        sparePairs = Math.max(sparePairs, 2 * kept);
      } else {
        await learnFromFragments(source, top, kept, nextFloor);
        if (vocabulary.size === tokens) throw changedBetweenPasses();
      }
      await onMerges?.();
      if (kept === top.length) return;
    }
  }

  async function learnFromFragments(
    source: PassSource,
    top: TopPairs,
    kept: number,
    floor: Priority,
  ): Promise<void> {
    const pass = { encoding: vocabulary.encoding(), keptPairs: top.ids(kept) };
    const fragments = await store(source.run(pass), vocabulary.size);
    const { fill } = fragments;
    pairsPerToken = (kept / vocabulary.size) * Math.min(MAX_GROWTH, Math.sqrt(TARGET_FILL / fill));
    if (fill <= 1) await fragments.learn(vocabulary, { vocabSize, floor }, onMerges);
    // Fragments that do not fit are words like any others, and fewer than the source's.
    else await learnDownTo(floor, fragments, top);
    await fragments.remove();
  }

  await learnDownTo(lowestFloor, words);
}

function changedBetweenPasses(): PairmillError {
  return new PairmillError("MISMATCH", "the words changed between two passes over them", {
    hint: "keep the inputs as they are during a run, and make any filter give the same result each time",
  });
}
