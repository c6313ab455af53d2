// Learns the merges that may span words. Their words are as long as lines and seldom repeat, so they
// are never held: the passes read the corpus itself, and learning sees only the fragments.
//
// A corpus has too many pairs to count each one. They are counted in buckets instead, and a word is
// cut at each pair whose bucket is below the floor. That pair is then below the floor too, which is
// all that learn-in-passes.ts needs. A rare pair in a full bucket only makes some fragments longer.
import { BlockReader, type Counts } from "../../counts/block.ts";
import { PairmillError } from "../../error.ts";
import type { WordSettings } from "../../words/settings.ts";
import { startOf } from "../alphabet.ts";
import { readId } from "../encoding.ts";
import { CountHistogram, type Group } from "../histogram.ts";
import type { LearnContext, LearnState } from "../learn.ts";
import { learnFromStored, type WordStore } from "../passes/learn-in-passes.ts";
import { mergeRules } from "../rules.ts";
import type { TrainSettings } from "../settings.ts";
import { lastOfCount, Vocabulary } from "../vocabulary.ts";
import type { TextPass } from "./text-counter.ts";
import { longWordsByLine } from "./words.ts";

/** A corpus that can be read many times. */
export interface TextSource {
  /** What the counts give to text of weight 1. Whole weights keep them exact, however words are cut. */
  readonly unit: number;
  /** Gives all the text to one or more `TextCounter`s. The result reads the sum of their counts. */
  count(words: WordSettings, pass: TextPass): Promise<() => Counts>;
}

export interface SuperwordContext extends Pick<LearnContext, "resume" | "onMerges"> {
  store: WordStore;
  /** Sizes for tests, which make rare paths common. They never change the result. */
  tuning?: { buckets: number; bucketBits: number };
}

/** On prose and code, the floor must be below this many pairs for each superword. */
const PAIRS_PER_SUPERWORD = 2;
const SPARE_PAIRS = 1000;
/** With this many buckets for each that is kept, few rare pairs are kept by chance. */
const BUCKETS_PER_KEPT = 128;
/** A bucket's number is spelled like an id of three bytes. */
const MAX_BUCKET_BITS = 23;

/**
 * Adds superwords to the `first` merges, which were learned with `beforeSuperwords(settings)`. The
 * passes depend on nothing else, so a resumed run asks for the same ones, whatever its memory.
 */
export async function learnSuperwords(
  text: TextSource,
  first: Pick<LearnState, "chars" | "merges" | "distinctWords">,
  settings: TrainSettings,
  { store, resume = [], tuning, ...context }: SuperwordContext,
): Promise<LearnState> {
  const { words, roles, learning } = settings;
  const { chars, merges, distinctWords } = first;
  const vocabulary = new Vocabulary(startOf(settings, undefined, chars), mergeRules(learning));
  vocabulary.addAll(merges);
  const tokens = vocabulary.size;
  const vocabSize = tokens + (learning.superwords ?? 0);
  const longWords = longWordsByLine(words, vocabulary.tokens.slice(tokens - merges.length / 2));
  vocabulary.addAll(resume.slice(merges.length));
  function state(): LearnState {
    const { merges, size: vocabSize } = vocabulary;
    return { words, roles, learning, chars, merges, distinctWords, vocabSize };
  }
  const onMerges = async (): Promise<void> => context.onMerges?.(state());

  await onMerges();
  if (vocabulary.size >= vocabSize) return state();
  const { buckets, bucketBits } = tuning ?? bucketsFor(vocabSize - tokens);
  const pass = { chars, merges, tokens, bucketBits };
  const readBuckets = await text.count(longWords, { ...pass, keptBuckets: null });
  const histogram = new CountHistogram();
  for await (const block of readBuckets()) histogram.add(block);

  for (const floor of floorsOf(histogram.groups(), buckets, learning.minFrequency * text.unit)) {
    const keptBuckets = await bucketsAtLeast(floor, readBuckets());
    const readFragments = await text.count(longWords, { ...pass, keptBuckets });
    const fragments = await store(readFragments(), tokens);
    const goal = { vocabSize, floor: lastOfCount(floor) };
    await learnFromStored(fragments, store, vocabulary, goal, onMerges);
    await onMerges();
    if (vocabulary.size >= vocabSize) break;
  }
  return state();
}

/** How many buckets the first floor keeps, of 2 to the power of `bucketBits`. */
export function bucketsFor(superwords: number): { buckets: number; bucketBits: number } {
  const buckets = PAIRS_PER_SUPERWORD * superwords + SPARE_PAIRS;
  const bits = Math.ceil(Math.log2(BUCKETS_PER_KEPT * buckets));
  return { buckets, bucketBits: Math.min(bits, MAX_BUCKET_BITS) };
}

/** Falling floors that keep about `buckets`, then twice as many and so on, and in the end `lowest`. */
function* floorsOf(groups: Group[], buckets: number, lowest: number): Generator<number> {
  let kept = 0;
  for (const { count, words } of groups.toReversed()) {
    if (count <= lowest) break;
    kept += words;
    if (kept < buckets) continue;
    yield count;
    buckets = 2 * kept;
  }
  yield lowest;
}

async function bucketsAtLeast(floor: number, counts: Counts): Promise<number[]> {
  const buckets: number[] = [];
  for await (const block of counts) {
    for (const reader = new BlockReader(block); reader.next(); ) {
      if (reader.count >= floor) buckets.push(readId(block, reader.start, 3));
    }
  }
  return buckets;
}

/** Superwords from other text than the first merges saw would be no tokenizer of either. */
export function checkSameText(firstBytes: number, bytes: number, hint: string): void {
  if (bytes === firstBytes) return;
  const problem = `the text had ${firstBytes} bytes, and ${bytes} when it was read again for superwords`;
  throw new PairmillError("MISMATCH", problem, { hint });
}
