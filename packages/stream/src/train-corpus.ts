import type {
  ExtendOptions,
  FinishOptions,
  LearnOptions,
  LikeOptions,
  Tokenizer,
  WordOptions,
} from "@pairmill/core";
import type { ReadOptions } from "./corpus/documents/options.ts";
import { listOf } from "./corpus/files/list-of.ts";
import type { ChooseOptions } from "./corpus/steps/options.ts";
import type { Cluster } from "./engine/count/cluster.ts";
import { checkCanLearn, withPasses } from "./engine/count/cluster.ts";
import { countInputs } from "./engine/count/count-inputs.ts";
import type { Guard } from "./engine/count/guard.ts";
import { planTraining } from "./engine/count/plan-inputs.ts";
import { againIfVanished } from "./engine/count/retry.ts";
import { learnCounted } from "./engine/learn/learn-counted.ts";
import type { RunSummary } from "./engine/run/events.ts";
import type { RunOptions } from "./engine/run-options.ts";
import { withRun } from "./engine/with-run.ts";
import type { RecipeNode } from "./recipes/operators.ts";

/** The options of {@link trainCorpus}. */
export interface TrainCorpusOptions
  extends ReadOptions,
    ChooseOptions,
    WordOptions,
    LearnOptions,
    ExtendOptions,
    LikeOptions,
    FinishOptions,
    RunOptions {
  /** Warns, before the counting, if the distinct words are unlikely to fit `memory`. */
  guard?: Guard;
}

/** A trained tokenizer, and what its run found. */
export interface TrainResult {
  tokenizer: Tokenizer;
  summary: RunSummary;
}

/** Trains a tokenizer on a corpus. With a `cluster`, only the machine that leads gets it. */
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
export async function trainCorpus(
  inputs: readonly string[],
  options: TrainCorpusOptions = {},
): Promise<{ tokenizer: Tokenizer | undefined; summary: RunSummary }> {
  return withRun(options, async (run) => {
    checkCanLearn(run.cluster);
    run.resources.expectLearning(options);
    run.resources.staysPacked = !run.cluster;
    const planned = await planTraining(listOf(inputs), options, run);
    await options.guard?.check(planned, run);
    const { plan, job, settings } = planned;
    const tokenizer = await withPasses([settings], [plan], run, () =>
      againIfVanished(plan, run, async () => {
        const counted = await countInputs(planned, job, run);
        return run.cluster?.leads === false ? undefined : learnCounted(counted, settings, run);
      }),
    );
    if (tokenizer && options.holdout) {
      const { measureHoldout } = await import("./engine/evaluate/measure-holdout.ts");
      await measureHoldout(tokenizer, planned, run);
    }
    return { tokenizer, summary: run.reporter.summary() };
  });
}

/**
 * Trains a tokenizer on each of several corpora, side by side within one budget of threads and
 * memory. The outcomes are in the corpora's order, as from `Promise.allSettled`: one that fails
 * does not lose the others. A machine of a cluster that does not lead gets only its failures.
 *
 * @example
 * ```ts
 * const [english, french] = await trainEach([["corpus/en"], ["corpus/fr"]], { vocabSize: 16384 });
 * if (french.status === "fulfilled") await saveTokenizer(french.value.tokenizer, "out/fr");
 * ```
 */
export async function trainEach(
  corpora: readonly (string | readonly string[])[],
  options: Omit<TrainCorpusOptions, "guard"> = {},
): Promise<PromiseSettledResult<TrainResult>[]> {
  const { runGraph } = await import("./recipes/run-graph.ts");
  const ids = listOf(corpora).map((_, index) => `tokenizer ${index + 1}`);
  const keys = corpora.map((paths) => JSON.stringify([paths].flat()));
  const nodes = corpora.flatMap((paths, index): RecipeNode[] => {
    const first = keys.indexOf(keys[index]);
    const train = { id: ids[index], op: "train", inputs: `corpus ${first + 1}` } as const;
    return first < index ? [train] : [{ id: train.inputs, op: "source", paths }, train];
  });
  const { results, failures } = await withRun(options, (run) =>
    runGraph({ settings: options, nodes }, run),
  );
  return ids.flatMap((id): PromiseSettledResult<TrainResult>[] => {
    if (failures[id]) return [{ status: "rejected", reason: failures[id] }];
    const { tokenizer, summary } = results[id] ?? {};
    return tokenizer ? [{ status: "fulfilled", value: { tokenizer, summary } }] : [];
  });
}
