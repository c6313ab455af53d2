import type { WordOptions } from "@pairmill/core";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import { checkpointFor, checkpointSummary } from "../checkpoint.ts";
import { countingClusterFor, HANDED_OVER } from "../cluster.ts";
import { CHECKPOINTING, type CheckpointingOptions } from "../flags/checkpointing.ts";
import { CHOOSING } from "../flags/choosing.ts";
import {
  CLUSTER,
  type ClusterOptions,
  GATHERING,
  type GatheringOptions,
} from "../flags/cluster.ts";
import { outputFlag } from "../flags/output.ts";
import { READING } from "../flags/reading.ts";
import { REPORTING } from "../flags/reporting.ts";
import { RUNNING, type RunningOptions } from "../flags/running.ts";
import { WORDS } from "../flags/words.ts";
import { amountOf } from "../output/amounts.ts";
import type { Command } from "./command.ts";

type Options = ReadOptions &
  ChooseOptions &
  WordOptions &
  RunningOptions &
  ClusterOptions &
  GatheringOptions &
  CheckpointingOptions & { output: string };

export const count: Command<Options> = {
  name: "count",
  summary: "Count the words of a corpus into a file",
  details: "Counts add up with `merge`, and `train` takes them in place of the text.",
  operands: { "<INPUT...>": "files, folders, globs, or - for stdin" },
  groups: [
    {
      title: "Output",
      flags: { output: outputFlag("FILE", "NAME.counts, or NAME.counts.tsv for text") },
    },
    READING,
    CHOOSING,
    WORDS,
    RUNNING,
    CHECKPOINTING,
    CLUSTER,
    GATHERING,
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
    const onProgress = reporter.event;
    const summary = await countCorpus(inputs, output, {
      ...options,
      checkpoint,
      cluster,
      trace,
      signal,
      onProgress,
    });
    if (cluster?.leads === false) return reporter.summarize(summary, [HANDED_OVER]);
    const { lines, ...saved } = await checkpointSummary(checkpoint);
    reporter.summarize({ ...summary, ...saved }, [
      `Wrote ${output}: ${amountOf(summary.distinctWords, "distinct word")}`,
      ...lines,
    ]);
  },
};
