import type { MergeCountsOptions } from "@pairmill/stream";
import { GATHERING } from "../flags/cluster.ts";
import { outputFlag } from "../flags/output.ts";
import { REPORTING } from "../flags/reporting.ts";
import { RUNNING } from "../flags/running.ts";
import { number } from "../flags/values.ts";
import { amountOf } from "../output/amounts.ts";
import type { Command } from "./command.ts";

const { threads, memory, tempDir, trace } = RUNNING.flags;

export const merge: Command<MergeCountsOptions & { output: string }> = {
  name: "merge",
  summary: "Add counts files up",
  details: "Files with different settings, or that cover the same text, are refused.",
  operands: { "<COUNTS...>": ".counts files, or files of word, tab, count" },
  groups: [
    {
      title: "Output",
      flags: {
        output: outputFlag("FILE", "NAME.counts, or NAME.counts.tsv for text"),
        top: {
          name: "--top",
          value: number("N"),
          help: "keep only the commonest words, commonest first; for .counts.tsv",
        },
      },
    },
    { title: RUNNING.title, flags: { threads, memory, tempDir, trace } },
    GATHERING,
    REPORTING,
  ],
  examples: [
    ["Add the counts of two corpora", "pairmill merge web.counts code.counts -o all.counts"],
    ["List the commonest words", "pairmill merge all.counts --top 1000 -o top.counts.tsv"],
  ],
  isLong: true,

  async run(inputs, { output, ...options }, { reporter, signal }) {
    const { mergeCounts } = await import("@pairmill/stream");
    const summary = await mergeCounts(inputs, output, {
      ...options,
      signal,
      // No text is counted, so no phase merits a line.
      onProgress: (event) =>
        (event.type !== "finished" || reporter.isJson) && reporter.event(event),
    });
    reporter.summarize(summary, [
      `Wrote ${output}: ${amountOf(summary.distinctWords, "distinct word")}`,
    ]);
  },
};
