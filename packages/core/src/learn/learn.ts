import type { Counts } from "../counts/block.ts";
import { type ExtensionTotals, totalsFromPairs } from "../metrics/compression-gain.ts";
import { Pacer } from "../pacer.ts";
import { learningStart } from "../tokenizer/extend.ts";
import { tokenizerOf } from "../tokenizer/tokenizer.ts";
import { chooseChars, startOf } from "./alphabet.ts";
import { learnFromPool, type MergeContext, newPool } from "./learn-merges.ts";
import type { Learned } from "./learned.ts";
import { learnFromStored, type WordStore } from "./passes/learn-in-passes.ts";
import { type MergeRules, mergeRules } from "./rules.ts";
import type { TrainSettings } from "./settings.ts";
import { lastOfCount, Vocabulary } from "./vocabulary.ts";
import { WordFilter } from "./word-filter.ts";

/** Where a run of `learn` stands. */
export interface LearnState extends Learned {
  distinctWords: number;
  /** The tokens so far. */
  vocabSize: number;
  /** At the end of extending a base, if the learner has seen every token of the corpus. */
  extension?: ExtensionTotals;
}

export interface LearnContext extends Pick<MergeContext, "remotes" | "tuning"> {
  /** Merges that an earlier run learned from the same counts and settings. */
  resume?: readonly number[];
  /** Takes the words if they may not fit in memory. If they do not, they are learned in passes. */
  store?: WordStore;
  /** For tests, in place of the rules that the settings make. It does not reach other threads. */
  rules?: MergeRules;
  signal?: AbortSignal;
  /** Called before the first merge, often, and after the last. `merges` is the live list: copy it to keep it. */
  onMerges?(state: LearnState): void | Promise<void>;
}

/** Learns merges from counts, reading them once. */
export async function learn(
  counts: Counts,
  settings: TrainSettings,
  context: LearnContext = {},
): Promise<LearnState> {
  const { words, roles, learning } = settings;
  const { store, resume = [], rules = mergeRules(learning) } = context;
  const base = settings.base && learningStart(tokenizerOf(settings.base));
  const pacer = new Pacer(context.signal);
  const onMerges = async (): Promise<void> => context.onMerges?.(state());
  const merging = { ...context, pacer, onMerges };

  const filter = new WordFilter(learning, base);
  const pool = newPool(merging);
  const stored = await store?.(filter.read(counts, pacer), null);
  if (!stored) for await (const block of filter.read(counts, pacer)) await pool.addWords(block);
  const { distinctWords, groups, charCounts } = filter.summary();
  const chars = charCounts ? chooseChars(charCounts, settings, base) : null;

  const vocabulary = new Vocabulary(startOf(settings, base, chars), rules);
  vocabulary.addAll(resume.slice(0, 2 * (learning.vocabSize - vocabulary.size)));
  function state(): LearnState {
    const { merges, size: vocabSize } = vocabulary;
    return { words, roles, learning, chars, merges, distinctWords, vocabSize };
  }

  const goal = { vocabSize: learning.vocabSize, floor: lastOfCount(learning.minFrequency) };
  const seesAll =
    base?.alphabet === "bytes" &&
    base.symbols.size === 256 &&
    learning.minWordCount <= 1 &&
    vocabulary.merges.length === 0;
  const totals: number[] = [];
  const onTotal = seesAll ? (pairs: number) => totals.push(pairs) : undefined;
  await onMerges();
  if (store && stored) {
    await learnFromStored(stored, store, vocabulary, goal, onMerges);
  } else {
    await learnFromPool({ pool, groups, encodedAt: null }, vocabulary, goal, {
      ...merging,
      onTotal,
    });
  }
  await onMerges();
  if (totals.length === 0) return state();
  return { ...state(), extension: totalsFromPairs(groups, totals[0], totals[1]) };
}
