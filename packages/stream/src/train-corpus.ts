import type { LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import { openInputs } from "./count/count-inputs.ts";
import { learnCounted } from "./learn/learn-counted.ts";
import type { ReadOptions } from "./read/options.ts";
import type { Cluster } from "./run/cluster.ts";
import type { RunSummary } from "./run/events.ts";
import type { Guard } from "./run/guard.ts";
import type { RunOptions } from "./run/options.ts";
import { Run } from "./run/run.ts";
import { withCounts } from "./run/with-counts.ts";
import type { ChooseOptions } from "./steps/options.ts";

/** The options of {@link trainCorpus}. */
export interface TrainCorpusOptions
  extends ReadOptions,
    ChooseOptions,
    WordOptions,
    LearnOptions,
    RunOptions {
  /** Warns, before the counting, of a run that is unlikely to fit `memory`. */
  guard?: Guard;
}

/** A trained tokenizer, and what its run found. */
export interface TrainResult {
  tokenizer: Tokenizer;
  summary: RunSummary;
}

/** On a cluster, only the machine that leads gets the tokenizer. */
export function trainCorpus(
  inputs: readonly string[],
  options: TrainCorpusOptions & { cluster: Cluster | undefined },
): Promise<{ tokenizer: Tokenizer | undefined; summary: RunSummary }>;
/**
 * Trains a tokenizer on files, folders, globs or stdin (`-`), on all threads. Inputs may be counts
 * files too; their word settings apply wherever the options give none.
 *
 * @example
 * ```ts
 * const { tokenizer } = await trainCorpus(["data/*.txt"], { vocabSize: 65536 });
 * await saveTokenizer(tokenizer, "out");
 * ```
 */
export function trainCorpus(
  inputs: readonly string[],
  options?: TrainCorpusOptions,
): Promise<TrainResult>;
export function trainCorpus(
  inputs: readonly string[],
  options: TrainCorpusOptions = {},
): Promise<{ tokenizer: Tokenizer | undefined; summary: RunSummary }> {
  return Run.with(options, async (run) => {
    const opened = await openInputs(inputs, options, run);
    await options.guard?.check(opened, run);
    const tokenizer = await withCounts(opened, run, async (counted) =>
      run.cluster?.leads === false ? undefined : learnCounted(counted, opened.settings, run),
    );
    return { tokenizer, summary: run.summary() };
  });
}
