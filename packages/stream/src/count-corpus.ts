import type { WordOptions } from "@pairmill/core";
import { wholeNumber } from "@pairmill/core/internal";
import type { ReadOptions } from "./corpus/documents/options.ts";
import type { ChooseOptions } from "./corpus/steps/options.ts";
import type { RunSummary } from "./engine/run/events.ts";
import type { RunOptions } from "./engine/run/options.ts";
import { runPlain } from "./recipes/engine.ts";

/** The options of {@link countCorpus}. */
export interface CountCorpusOptions extends ReadOptions, ChooseOptions, WordOptions, RunOptions {}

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
  return (await runPlain(inputs, { op: "count", output }, options)).summary;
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
  if (top !== undefined) wholeNumber("top", top, 1);
  const node = { op: "count", output, top } as const;
  return (await runPlain(inputs, node, { ...options, format: "counts" })).summary;
}
