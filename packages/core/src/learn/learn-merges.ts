// Learning in memory: the words go to a pool of segments, and a `Learner` picks the merges.
import type { Counts } from "../counts/block.ts";
import type { Pacer } from "../pacer.ts";
import { encodingSince } from "./encoding.ts";
import { CountHistogram, type Group } from "./histogram.ts";
import { type Goal, Learner } from "./learner.ts";
import { LearnerPool } from "./learner-pool.ts";
import { LearnerThread, type RemoteThread } from "./learner-thread.ts";
import { pairCapacity } from "./memory.ts";
import { Operation, packLayout } from "./messages.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface MergeContext {
  pacer: Pacer;
  /** Other threads, which hold some of the words. */
  remotes?: readonly RemoteThread[];
  /** Called often while merges are added to the vocabulary. */
  onMerges?(): void | Promise<void>;
  /** Gets the summed count of all pairs, before the first merge and after the last. */
  onTotal?(pairs: number): void;
  /** Sizes for tests, which make rare paths common. They never change the result. */
  tuning?: { thread?: LearnerThread; pairs?: number };
}

export function newPool({ tuning, remotes = [], pacer }: MergeContext): LearnerPool {
  return new LearnerPool(tuning?.thread ?? new LearnerThread(), remotes, pacer);
}

/** Adds merges to the vocabulary until it meets the goal. `encodedAt` is as for `encodingSince`. */
export async function learnFromWords(
  words: Counts,
  encodedAt: number | null,
  vocabulary: Vocabulary,
  goal: Goal,
  context: MergeContext,
): Promise<void> {
  const pool = newPool(context);
  const histogram = new CountHistogram();
  for await (const block of words) {
    histogram.add(block);
    await pool.addWords(block);
  }
  await learnFromPool({ pool, groups: histogram.groups(), encodedAt }, vocabulary, goal, context);
}

/** As `learnFromWords`, for words that are in a pool already. */
export async function learnFromPool(
  { pool, groups, encodedAt }: { pool: LearnerPool; groups: Group[]; encodedAt: number | null },
  vocabulary: Vocabulary,
  goal: Goal,
  { pacer, onMerges, onTotal, tuning }: MergeContext,
): Promise<void> {
  const wordBytes = groups.reduce((sum, group) => sum + group.bytes, 0);
  const vocabSize = Math.min(goal.vocabSize, vocabulary.size + wordBytes);
  if (vocabulary.size >= vocabSize) return;
  const pairs = tuning?.pairs ?? pairCapacity(vocabSize - vocabulary.size);
  await pool.ask(
    packLayout({
      ...encodingSince(vocabulary.encoding(), encodedAt),
      vocabSize,
      lists: pairs,
      weights: groups.map((group) => group.count),
    }),
  );
  onTotal?.(await totalPairCount(pool));
  const learner = new Learner(pool, vocabulary, {
    vocabSize,
    floor: goal.floor,
    likelyLastCount: nthHighestCount(groups, vocabSize),
    pairs,
  });
  await learner.start();
  while (vocabulary.size < vocabSize && (await learner.step())) {
    if (!pacer.isDue) continue;
    await onMerges?.();
    await pacer.pause();
  }
  onTotal?.(await totalPairCount(pool));
}

async function totalPairCount(pool: LearnerPool): Promise<number> {
  const reports = await pool.ask(Float64Array.of(Operation.Total));
  return reports.reduce((sum, [total]) => sum + total, 0);
}

/**
 * With n tokens, at most n words are whole. So one of the n + 1 commonest still holds a pair, and
 * the best pair's count is at least that word's, unless the rules exclude its pairs.
 */
function nthHighestCount(groups: Group[], n: number): number {
  let words = 0;
  for (let i = groups.length - 1; i >= 0; i--) {
    words += groups[i].words;
    if (words > n) return groups[i].count;
  }
  return 1;
}
