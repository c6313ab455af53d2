import { formatBytes } from "@pairmill/core";
import type { PartitionCorpusOptions } from "@pairmill/distributed";
import { PARTITION_OPTIONS } from "@pairmill/distributed/options";
import { flagGroup } from "../flags/flag.ts";
import { CHOOSING, outputOption, READING, REPORTING } from "../flags/groups.ts";
import { CORPUS_OPERAND } from "../flags/operands.ts";
import { amountOf } from "../output/amounts.ts";
import type { Command } from "./command.ts";

export const partition: Command<PartitionCorpusOptions & { output: string }> = {
  name: "partition",
  summary: "Split a corpus's documents into even parts",
  details:
    "The parts are JSON Lines with all fields kept, and have a manifest.json beside them. Ranks need no partition, unless the corpus is a pipe or a few compressed files.",
  operands: CORPUS_OPERAND,
  groups: [
    flagGroup("Output", {
      output: outputOption("DIR", "the folder for the parts"),
      ...PARTITION_OPTIONS,
    }),
    READING,
    CHOOSING,
    REPORTING,
  ],
  examples: [
    [
      "Split one compressed file for 64 machines",
      "pairmill partition dump.jsonl.zst --parts 64 -o parts",
    ],
  ],
  isLong: true,

  async run(inputs, { output, ...options }, { reporter, signal }) {
    const { partitionCorpus } = await import("@pairmill/distributed");
    const manifest = await partitionCorpus(inputs, output, {
      ...options,
      signal,
      onProgress: reporter.event,
    });
    const { parts, skippedDocuments, field } = manifest;
    const whole = { ...manifest, file: amountOf(parts.length, "part") };
    const { file, documents, bytes } = options.rank === undefined ? whole : parts[options.rank];
    const skipped = skippedDocuments > 0 ? `; ${amountOf(skippedDocuments, "record")} skipped` : "";
    const line = `Wrote ${file} in ${output}: ${amountOf(documents, "document")}, ${formatBytes(bytes)} of text in the field ${field}${skipped}`;
    reporter.result(manifest, reporter.isQuiet ? [] : [line]);
  },
};
