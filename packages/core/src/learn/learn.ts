import { type BlockReader, BlockWriter, type Counts } from "../counts/block.ts";
import { filterBlock } from "../counts/filter-block.ts";
import { PairmillError } from "../error.ts";
import { Pacer } from "../pacer.ts";
import { learningStart } from "../tokenizer/extend.ts";
import { tokenizerOf } from "../tokenizer/tokenizer.ts";
import { toStandIns } from "../words/stand-ins.ts";
import { type LearningBudget, tooLargeToLearn } from "./budget.ts";
import { CharCounts, CountHistogram, type Group } from "./histogram.ts";
import type { Learned } from "./learned.ts";
import { Learner } from "./learner.ts";
import { LearnerPool } from "./learner-pool.ts";
import { LearnerThread, type RemoteThread } from "./learner-thread.ts";
import { pairCapacity } from "./memory.ts";
import { packLayout } from "./messages.ts";
import { checkVocabSize, type TrainSettings } from "./settings.ts";
import { freshStart, type Start, Vocabulary } from "./vocabulary.ts";

/** Where a run of `learn` stands. */
export interface LearnState extends Learned {
  distinctWords: number;
  /** The tokens so far. */
  vocabSize: number;
}

export interface LearnContext {
  /** A tokenizer to go on from, in place of the settings' alphabet and specials. */
  base?: Start;
  /** Merges that an earlier run learned from the same counts and settings. */
  resume?: readonly number[];
  /** Other threads, which hold some of the words. */
  remotes?: readonly RemoteThread[];
  budget?: LearningBudget;
  signal?: AbortSignal;
  onLoad?(distinctWords: number): void;
  /** Called before the first merge, often, and after the last. `merges` is the live list: copy it to keep it. */
  onMerges?(state: LearnState): void | Promise<void>;
  /** Sizes for tests, which make rare paths common. They never change the result. */
  tuning?: { thread?: LearnerThread; pairs?: number };
}

/** Learns merges from counts, reading them once. */
export async function learn(
  counts: Counts,
  settings: TrainSettings,
  context: LearnContext = {},
): Promise<LearnState> {
  const { words, roles, learning } = settings;
  const base = context.base ?? (settings.base && learningStart(tokenizerOf(settings.base)));
  const pacer = new Pacer(context.signal);
  const pool = new LearnerPool(
    context.tuning?.thread ?? new LearnerThread(),
    context.remotes ?? [],
    pacer,
  );
  const { distinctWords, groups, chars } = await load(
    counts,
    pool,
    settings,
    { ...context, base },
    pacer,
  );
  if (chars) checkVocabSize(learning.vocabSize, words.specials.length, chars.length, "chars");

  const start = base ?? freshStart(words.specials, chars);
  const vocabulary = new Vocabulary(start);
  const merges = [...start.merges];
  const resume = context.resume ?? [];
  for (let i = 0; i < resume.length && vocabulary.size < learning.vocabSize; i += 2) {
    merges.push(resume[i], resume[i + 1], vocabulary.size);
    vocabulary.add(resume[i], resume[i + 1]);
  }
  const state = (): LearnState => ({
    words,
    roles,
    chars,
    merges: vocabulary.merges,
    distinctWords,
    vocabSize: vocabulary.size,
  });

  const wordBytes = groups.reduce((sum, group) => sum + group.bytes, 0);
  const vocabSize = Math.min(learning.vocabSize, vocabulary.size + wordBytes);
  const pairs = context.tuning?.pairs ?? pairCapacity(vocabSize - start.tokens.length);
  await context.onMerges?.(state());
  if (vocabulary.size >= vocabSize) return state();

  await pool.ask(
    packLayout({
      tokens: vocabulary.size,
      vocabSize,
      lists: pairs,
      byCodePoint: start.alphabet === "chars",
      weights: groups.map((group) => group.count),
      symbols: [...start.symbols].flat(),
      merges,
    }),
  );
  const learner = new Learner(pool, vocabulary, {
    vocabSize,
    minFrequency: learning.minFrequency,
    maxTokenBytes: learning.maxTokenBytes ?? Number.POSITIVE_INFINITY,
    likelyLastCount: nthHighestCount(groups, vocabSize),
    pairs,
  });
  await learner.start();
  while (vocabulary.size < vocabSize && (await learner.step())) {
    if (!pacer.isDue) continue;
    await context.onMerges?.(state());
    await pacer.pause();
  }
  await context.onMerges?.(state());
  return state();
}

/** Sends the words to the pool, for as long as they fit the budget. */
async function load(
  counts: Counts,
  pool: LearnerPool,
  { learning }: TrainSettings,
  { base, budget, onLoad }: LearnContext,
  pacer: Pacer,
): Promise<{ distinctWords: number; groups: Group[]; chars: number[] | null }> {
  const { minWordCount } = learning;
  const histogram = new CountHistogram(minWordCount);
  const charCounts = learning.alphabet === "chars" && !base ? new CharCounts() : undefined;
  const writer = new BlockWriter();
  // A word that such a base has as a token never meets the merges, so its pairs would be unreachable.
  const whole = base?.ignoreMerges ? new Set(base.tokens.map(toStandIns)) : undefined;
  const keeps = (reader: BlockReader): boolean =>
    reader.count >= minWordCount && !whole?.has(toStandIns(reader.word));
  const neededBytes = (): number =>
    budget?.peakBytes(histogram.keptWords, histogram.keptBytes) ?? 0;
  const limitBytes = budget?.limitBytes ?? 0;
  for await (const all of counts) {
    histogram.add(all);
    const block = minWordCount > 1 || whole ? filterBlock(all, writer, keeps) : all;
    charCounts?.add(block);
    if (block.length > 0 && neededBytes() <= limitBytes) pool.addWords(block);
    if (pacer.isDue) {
      onLoad?.(histogram.distinctWords);
      await pacer.pause();
    }
  }
  if (budget && neededBytes() > limitBytes)
    throw tooLargeToLearn(histogram.groups(), neededBytes(), budget);
  const groups = histogram.groups().filter((group) => group.count >= minWordCount);
  checkGroups(groups, histogram.distinctWords, minWordCount);
  return {
    distinctWords: histogram.distinctWords,
    groups,
    chars: charCounts?.atLeast(learning.minCharCount) ?? null,
  };
}

function checkGroups(groups: Group[], distinctWords: number, minWordCount: number): void {
  if (distinctWords === 0) {
    throw new PairmillError("EMPTY_INPUT", "there are no words to learn from", {
      hint: "give some text that is not just special tokens",
    });
  }
  if (groups.length === 0) {
    throw new PairmillError("EMPTY_INPUT", `no word occurs ${minWordCount} times`, {
      hint: "lower `minWordCount`",
    });
  }
}

/**
 * With n tokens, at most n words are whole. So one of the n + 1 commonest still holds a pair, and
 * the best pair's count is at least that word's, unless a limit rules its pairs out.
 */
function nthHighestCount(groups: Group[], n: number): number {
  let words = 0;
  for (let i = groups.length - 1; i >= 0; i--) {
    words += groups[i].words;
    if (words > n) return groups[i].count;
  }
  return 1;
}
