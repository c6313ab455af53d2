import type { MergeCountsOptions } from "@pairmill/stream";
import { MERGE_OPTIONS } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import { outputOption, PARTIAL_COUNTS, REPORTING, RUNNING } from "../flags/groups.ts";
import { amountOf } from "../output/amounts.ts";
import type { Command } from "./command.ts";

const { threads, memory, tempDir, trace } = RUNNING.flags;

export const merge: Command<MergeCountsOptions & { output: string }> = {
  name: "merge",
  summary: "Add counts files together",
  details: "Files with different settings, or that cover the same text, are refused.",
  operands: { "<COUNTS...>": ".counts files, or files of word, tab, count" },
  groups: [
    flagGroup("Output", {
      output: outputOption("FILE", "NAME.counts, or NAME.counts.tsv for text"),
      ...MERGE_OPTIONS,
    }),
    { title: RUNNING.title, flags: { threads, memory, tempDir, trace } },
    PARTIAL_COUNTS,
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
      // No text is counted, so finished phases print nothing.
      onProgress: (event) =>
        (event.type !== "finished" || reporter.isJson) && reporter.event(event),
    });
    reporter.summarize(summary, [
      `Wrote ${output}: ${amountOf(summary.distinctWords, "distinct word")}`,
    ]);
  },
};
