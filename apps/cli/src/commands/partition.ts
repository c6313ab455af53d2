import { formatBytes } from "@pairmill/core";
import type { PartitionCorpusOptions } from "@pairmill/distributed";
import { CHOOSING } from "../flags/choosing.ts";
import { outputFlag } from "../flags/output.ts";
import { CORPUS_OPERAND, READING } from "../flags/reading.ts";
import { REPORTING } from "../flags/reporting.ts";
import { number } from "../flags/values.ts";
import { amountOf } from "../output/amounts.ts";
import type { Command } from "./command.ts";

export const partition: Command<PartitionCorpusOptions & { output: string }> = {
  name: "partition",
  summary: "Deal a corpus's documents into even parts",
  details:
    "The parts are JSON Lines with all fields kept, and have a manifest.json beside them. Ranks need no partition, unless the corpus is a pipe or a few compressed files.",
  operands: CORPUS_OPERAND,
  groups: [
    {
      title: "Output",
      flags: {
        output: outputFlag("DIR", "the folder for the parts"),
        parts: { name: "--parts", value: number("N"), isRequired: true, help: "how many parts" },
        rank: { name: "--rank", value: number("R"), help: "write only this part, from 0" },
      },
    },
    READING,
    CHOOSING,
    REPORTING,
  ],
  examples: [
    [
      "Cut one compressed file up for 64 machines",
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
