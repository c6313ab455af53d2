import type { WordOptions } from "@pairmill/core";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import { checkpointFor, checkpointSummary } from "../checkpoint.ts";
import { countingClusterFor, NON_LEADER_SUMMARY } from "../cluster.ts";
import { flagGroup } from "../flags/flag.ts";
import {
  CHOOSING,
  COUNTING,
  type CountingOptions,
  outputOption,
  READING,
  REPORTING,
  WORDS,
} from "../flags/groups.ts";
import { CORPUS_OPERAND } from "../flags/operands.ts";
import { amountOf } from "../output/amounts.ts";
import { loadTrainingFiles, trainingPaths } from "../training-files.ts";
import type { Command } from "./command.ts";

type Options = ReadOptions &
  ChooseOptions &
  WordOptions &
  CountingOptions & { output: string; like?: string };

export const count: Command<Options> = {
  name: "count",
  summary: "Count the words of a corpus into a file",
  details: "Counts add up with `merge`, and `train` takes them in place of the text.",
  operands: CORPUS_OPERAND,
  groups: [
    flagGroup("Output", {
      output: outputOption("FILE", "NAME.counts, or NAME.counts.tsv for text"),
    }),
    READING,
    CHOOSING,
    WORDS,
    ...COUNTING,
    REPORTING,
  ],
  examples: [
    ["Count once, to train many times", "pairmill count corpus -o corpus.counts"],
    [
      "Write word, tab, count, within a budget",
      "pairmill count corpus --memory 256MiB -o corpus.counts.tsv",
    ],
    [
      "Count one share of four, with no storage in common",
      "pairmill count corpus --rank 2 --world-size 4 -o rank-2.counts",
    ],
  ],
  isLong: true,

  async run(inputs, { output: name, ...options }, { reporter, signal }) {
    const { countCorpus } = await import("@pairmill/stream");
    const { cluster, output, trace } = await countingClusterFor(options, name);
    const checkpoint = await checkpointFor(options, reporter);
    const { like } = await loadTrainingFiles(options);
    const onProgress = reporter.event;
    const summary = await countCorpus(inputs, output, {
      ...options,
      like,
      exclude: trainingPaths(options),
      checkpoint,
      cluster,
      trace,
      signal,
      onProgress,
    });
    if (cluster?.leads === false) return reporter.summarize(summary, [NON_LEADER_SUMMARY]);
    const { lines, ...saved } = await checkpointSummary(checkpoint);
    reporter.summarize({ ...summary, ...saved }, [
      `Wrote ${output}: ${amountOf(summary.distinctWords, "distinct word")}`,
      ...lines,
    ]);
  },
};
