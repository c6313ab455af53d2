import type { LikeOptions, WordOptions } from "@pairmill/core";
import { checkOptions, type OptionTable } from "@pairmill/core/internal";
import type { ReadOptions } from "./corpus/documents/options.ts";
import { listOf } from "./corpus/files/list-of.ts";
import type { ChooseOptions } from "./corpus/steps/options.ts";
import { countInputs } from "./engine/count/count-inputs.ts";
import { checkNotAnInput, knowsWordSettings, planTraining } from "./engine/count/plan-inputs.ts";
import { againIfVanished } from "./engine/count/retry.ts";
import { MERGE_OPTIONS } from "./engine/counts/options.ts";
import { checkTop, saveCounts } from "./engine/counts/save-counts.ts";
import type { RunSummary } from "./engine/run/events.ts";
import type { RunOptions } from "./engine/run-options.ts";
import { withRun } from "./engine/with-run.ts";
import { checkWritable } from "./storage/check-writable.ts";
import { resolveLocation } from "./storage/location.ts";

/** The options of {@link countCorpus}. */
export interface CountCorpusOptions
  extends ReadOptions,
    ChooseOptions,
    WordOptions,
    LikeOptions,
    RunOptions {}

/** The options of {@link mergeCounts}. */
export interface MergeCountsOptions
  extends Pick<
    RunOptions,
    "threads" | "memory" | "tempDir" | "allowPartial" | "trace" | "signal" | "onProgress"
  > {
  /** Keeps this many of the commonest words, commonest first. For `.counts.tsv` only. */
  top?: number;
}

/**
 * Counts the words of a corpus into a file that {@link trainCorpus} and {@link mergeCounts} take. A
 * name that ends in `.tsv` gets text: word, tab, count. Any other gets the binary format, which also
 * records the settings and the text covered.
 *
 * @example
 * ```ts
 * await countCorpus(["corpus"], "corpus.counts");
 * const { tokenizer } = await trainCorpus(["corpus.counts"], { vocabSize: 16384 });
 * ```
 */
export async function countCorpus(
  inputs: readonly string[],
  output: string,
  options: CountCorpusOptions = {},
): Promise<RunSummary> {
  return countToFile(inputs, output, undefined, options);
}

/**
 * Adds counts files of either kind up, in little memory.
 *
 * @example
 * ```ts
 * await mergeCounts(["web.counts", "code.counts"], "all.counts");
 * ```
 */
export async function mergeCounts(
  inputs: readonly string[],
  output: string,
  options: MergeCountsOptions = {},
): Promise<RunSummary> {
  const { top } = options;
  MERGE_OPTIONS satisfies OptionTable<Omit<MergeCountsOptions, keyof RunOptions>>;
  checkOptions(MERGE_OPTIONS, options);
  return countToFile(inputs, output, top, { ...options, format: "counts" });
}

function countToFile(
  inputs: readonly string[],
  given: string,
  top: number | undefined,
  options: CountCorpusOptions,
): Promise<RunSummary> {
  return withRun(options, async (run) => {
    const output = resolveLocation(given);
    const leads = run.cluster?.leads !== false;
    checkTop(top, output);
    if (leads) await checkWritable(output, "file");
    run.exclude.push(output);
    const planned = await planTraining(listOf(inputs), options, run);
    checkNotAnInput(output, planned);
    const settings = knowsWordSettings(planned) ? planned.settings : null;
    await againIfVanished(planned.plan, run, async () => {
      const counted = await countInputs(planned, planned.job, run);
      if (leads) await saveCounts(counted, output, { settings, top }, run);
    });
    return run.reporter.summary();
  });
}
