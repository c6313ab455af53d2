import type { WordOptions } from "@pairmill/core";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import { checkpointFor, checkpointSummary } from "../checkpoint.ts";
import { CHECKPOINTING, type CheckpointingOptions } from "../flags/checkpointing.ts";
import { CHOOSING } from "../flags/choosing.ts";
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
    REPORTING,
  ],
  examples: [
    ["Count once, to train many times", "pairmill count corpus -o corpus.counts"],
    [
      "Write word, tab, count, within a budget",
      "pairmill count corpus --memory 256MiB -o corpus.counts.tsv",
    ],
  ],
  isLong: true,

  async run(inputs, { output, ...options }, { reporter, signal }) {
    const { countCorpus } = await import("@pairmill/stream");
    const checkpoint = await checkpointFor(options, reporter);
    const onProgress = reporter.event;
    const summary = await countCorpus(inputs, output, {
      ...options,
      checkpoint,
      signal,
      onProgress,
    });
    const { lines, ...saved } = await checkpointSummary(checkpoint);
    reporter.summarize({ ...summary, ...saved }, [
      `Wrote ${output}: ${amountOf(summary.distinctWords, "distinct word")}`,
      ...lines,
    ]);
  },
};
