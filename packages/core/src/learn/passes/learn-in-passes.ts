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
import { PairQuota } from "./pair-quota.ts";
import type { Pass } from "./pass-counter.ts";
import { TopPairs } from "./top-pairs.ts";

/** Is told the size of a pass's counts so far, as a share of the words that they came from. */
export type GivesUp = (share: number) => boolean;

/** Words or fragments that a `WordStore` keeps. */
export interface StoredWords {
  /**
   * Gives every word to a `PassCounter`, or to one of several, and yields the sum of their counts.
   * A pass that is given up yields nothing. It must have no new merges to apply.
   */
  run(pass: Pass, givesUp?: GivesUp): Counts;
  /**
   * The share of the available memory that learning from them takes. They fit if it is at most 1.
   * It may fall with each pass.
   */
  readonly fill: number;
  /** Learns from them in memory, and adds the merges to the vocabulary. */
  learn(vocabulary: Vocabulary, goal: Goal, onMerges?: () => Promise<void>): Promise<void>;
  remove(): Promise<void>;
}

/** Keeps counts for later passes. `encodedAt` is as for `PassCounter`. */
export type WordStore = (words: Counts, encodedAt: number | null) => Promise<StoredWords>;

/** Passes over fragments that are more than this share of their words would save nothing. */
const MAX_NESTED_SHARE = 1 / 2;
/** Counts shrink as their repeats are added up, so those of a pass so far may be this much larger. */
const EARLY_EXCESS = 4 / 3;

interface PassJob {
  store: WordStore;
  vocabulary: Vocabulary;
  vocabSize: number;
  onMerges: (() => Promise<void>) | undefined;
}

/**
 * Adds merges to the vocabulary until it meets the goal, in passes if the words do not fit in memory.
 * It calls `onMerges` as it goes, and then removes the words.
 */
export async function learnFromStored(
  words: StoredWords,
  store: WordStore,
  vocabulary: Vocabulary,
  goal: Goal,
  onMerges?: () => Promise<void>,
): Promise<void> {
  const { vocabSize, floor } = goal;
  const job = { store, vocabulary, vocabSize, onMerges };
  if (words.fill <= 1) await words.learn(vocabulary, goal, onMerges);
  else await learnDownTo(floor, words, new PairQuota(vocabulary, vocabSize), job);
  await words.remove();
}

/** `counted` holds the source's top pairs, if no merge has been made since they were counted. */
async function learnDownTo(
  lowestFloor: Priority,
  source: StoredWords,
  quota: PairQuota,
  job: PassJob,
  counted?: TopPairs,
): Promise<void> {
  const { vocabulary, vocabSize, onMerges } = job;
  const pairs = (): Counts => source.run({ encoding: vocabulary.encoding(), keptPairs: null });

  for (let top = counted; vocabulary.size < vocabSize; ) {
    top ??= await TopPairs.of(pairs(), lowestFloor, quota.pairs + 1, vocabulary);
    if (!top.best) return;
    if (source.fill <= 1)
      return source.learn(vocabulary, { vocabSize, floor: lowestFloor }, onMerges);
    const tokens = vocabulary.size;
    const kept = Math.min(quota.pairs, top.length);
    const keepsAll = kept === top.length;
    // A pair that is cut cannot be merged, so the first of them can be the floor.
    const floor = keepsAll ? lowestFloor : top.at(kept);
    if (keepsAll || vocabulary.compare(top.best, floor) < 0) {
      const fragments = await fragmentsOf(source, top.ids(kept), job);
      if (!fragments) {
        quota.narrow(kept);
        continue;
      }
      const { fill } = fragments;
      quota.note(kept, fill);
      if (fill <= 1) await fragments.learn(vocabulary, { vocabSize, floor }, onMerges);
      // Fragments that do not fit are words like any others.
      else await learnDownTo(floor, fragments, quota.forFragments(fill), job, top);
      await fragments.remove();
      if (vocabulary.size === tokens) throw changedBetweenPasses();
    } else {
      // The best pair needs no fragments, so there is progress in any memory.
      quota.widen(kept);
      vocabulary.add(top.best.left, top.best.right);
    }
    await onMerges?.();
    if (keepsAll) return;
    top = undefined;
  }
}

/** Undefined if they neither fit nor are much smaller than the words. */
async function fragmentsOf(
  source: StoredWords,
  keptPairs: Uint32Array,
  { store, vocabulary }: PassJob,
): Promise<StoredWords | undefined> {
  const maxShare = Math.max(1 / source.fill, MAX_NESTED_SHARE);
  let isGivenUp = false;
  const counts = source.run({ encoding: vocabulary.encoding(), keptPairs }, (share) => {
    isGivenUp = share > EARLY_EXCESS * maxShare;
    return isGivenUp;
  });
  const fragments = await store(counts, vocabulary.size);
  if (!isGivenUp && fragments.fill <= Math.max(1, MAX_NESTED_SHARE * source.fill)) return fragments;
  await fragments.remove();
  return undefined;
}

function changedBetweenPasses(): PairmillError {
  return new PairmillError("MISMATCH", "the words changed between two passes over them", {
    hint: "keep the inputs as they are during a run, and make any filter give the same result each time",
  });
}
