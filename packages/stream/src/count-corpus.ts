import { PairmillError, type WordOptions } from "@pairmill/core";
import { wholeNumber } from "@pairmill/core/internal";
import { type Inputs, openInputs } from "./count/count-inputs.ts";
import { type Counted, openSum } from "./counts/counted.ts";
import { writeCounts } from "./counts/counts-file.ts";
import { type CountsFile, joinInfo } from "./counts/info.ts";
import type { ReadOptions } from "./read/options.ts";
import type { RunSummary } from "./run/events.ts";
import { keyOf } from "./run/job.ts";
import type { RunOptions } from "./run/options.ts";
import { Run } from "./run/run.ts";
import { withCounts } from "./run/with-counts.ts";
import type { ChooseOptions } from "./steps/options.ts";
import { checkWritable } from "./storage/check-writable.ts";
import { resolveLocation, showLocation } from "./storage/location.ts";
import { storageFor } from "./storage/storage-for.ts";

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
 */
export function countCorpus(
  inputs: readonly string[],
  output: string,
  options: CountCorpusOptions = {},
): Promise<RunSummary> {
  return countInto(inputs, resolveLocation(output), options, undefined);
}

/** Adds counts files of either kind up, in little memory. */
export async function mergeCounts(
  inputs: readonly string[],
  output: string,
  options: MergeCountsOptions = {},
): Promise<RunSummary> {
  const { top } = options;
  if (top !== undefined && !isTsv(output)) {
    throw new PairmillError(
      "INVALID_OPTION",
      "--top leaves words out, so it cannot write a .counts file",
      {
        hint: "name the output NAME.counts.tsv",
      },
    );
  }
  if (top !== undefined) wholeNumber("--top", top, 1);
  return countInto(inputs, resolveLocation(output), { ...options, format: "counts" }, top);
}

const isTsv = (location: string): boolean => /\.tsv$/i.test(location);

function countInto(
  inputs: readonly string[],
  output: string,
  options: CountCorpusOptions,
  top: number | undefined,
): Promise<RunSummary> {
  return Run.with({ ...options, exclude: [...(options.exclude ?? []), output] }, async (run) => {
    const opened = await openInputs(inputs, options, run);
    if (opened.plan.files.some((file) => file.location === output)) {
      throw new PairmillError(
        "INVALID_OPTION",
        `${showLocation(output)} is both an input and the output`,
        {
          hint: "give -o another name, such as corpus.counts",
        },
      );
    }
    await checkWritable(output, "file");
    await withCounts(opened, run, async (counted) => {
      if (run.cluster?.leads === false) return;
      const finish = run.begin("write");
      run.found.distinctWords = await (isTsv(output)
        ? writeTsv(counted, output, top, run)
        : writeBinary(counted, opened, output, run));
      finish();
    });
    return run.summary();
  });
}

/** The file says nothing of this machine, so that the same corpus gives the same bytes on any. */
async function writeBinary(
  counted: Counted,
  { plan, job, given }: Inputs,
  output: string,
  run: Run,
): Promise<number> {
  const corpus = keyOf(plan.files.map((file) => [file.path, file.size]));
  const paths = new Map(plan.files.map((file) => [file.location, file.path]));
  const portable = counted.files.map(
    (file): CountsFile => ({
      ...file,
      covers: file.covers.map(({ location, version: _, ...cover }) => ({
        ...cover,
        path: paths.get(location ?? "") ?? cover.path,
        corpus: cover.corpus ?? corpus,
      })),
    }),
  );
  const words = plan.files.length > 0 || given.binary.some((file) => file.words) ? job.words : null;
  const { counts } = await openSum(counted, "write", run);
  return (
    await writeCounts(output, counts, { ...joinInfo(portable), words }, { signal: run.signal })
  ).distinctWords;
}

async function writeTsv(
  counted: Counted,
  output: string,
  top: number | undefined,
  run: Run,
): Promise<number> {
  const { entriesOf, formatTsv, topEntries } = await import("./counts/counts-tsv.ts");
  const { counts } = await openSum(counted, "write", run);
  let distinctWords = 0;
  async function* groups(): ReturnType<typeof entriesOf> {
    for await (const entries of entriesOf(counts)) {
      distinctWords += entries.length;
      yield entries;
    }
  }
  const kept = top === undefined ? groups() : [await topEntries(groups(), top)];
  await storageFor(output).put(output, formatTsv(kept), { signal: run.signal });
  return Math.min(distinctWords, top ?? distinctWords);
}
