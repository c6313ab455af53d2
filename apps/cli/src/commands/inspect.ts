import type { CheckpointFitOptions } from "@pairmill/checkpoint";
import {
  CHOOSING,
  EXTENDING,
  type ExtendingOptions,
  LEARNING,
  READING,
  REPORTING,
  WORDS,
} from "../flags/groups.ts";
import { checkpointLines, descriptionLines } from "../output/descriptions.ts";
import { loadTrainingFiles } from "../training-files.ts";
import type { Command } from "./command.ts";

export const inspect: Command<Omit<CheckpointFitOptions, "base" | "like"> & ExtendingOptions> = {
  name: "inspect",
  summary: "Describe a corpus, counts file, checkpoint or tokenizer",
  details:
    "For a corpus it lists the files, formats, tables, columns, subsets, splits and first documents. For a checkpoint it also says whether it fits the given flags, and if not, why.",
  operands: { "<PATH>": "a corpus, a counts file, a checkpoint folder, or a tokenizer" },
  groups: [READING, CHOOSING, WORDS, LEARNING, EXTENDING, REPORTING],
  examples: [
    ["See what a corpus holds", "pairmill inspect data"],
    ["See what has been saved", "pairmill inspect .pairmill"],
    ["Ask whether a run could reuse it", "pairmill inspect .pairmill --pattern gpt2"],
    ["Check a counts file, and see its commonest words", "pairmill inspect corpus.counts"],
    ["Describe a tokenizer", "pairmill inspect out"],
  ],
  isLong: true,

  async run([path], options, { reporter, signal }) {
    const { openCheckpoint } = await import("@pairmill/checkpoint");
    const checkpoint = await openCheckpoint(path, { readOnly: true });
    const ageSeconds = await checkpoint.ageSeconds();
    if (ageSeconds === undefined) {
      const { inspectPath } = await import("@pairmill/stream");
      const description = await inspectPath(path, {
        ...options,
        signal,
        onProgress: reporter.event,
      });
      if (description.kind === "corpus") {
        description.notes = description.notes.map(reporter.respell);
        description.problems = description.problems.map(reporter.withFlags);
      }
      return reporter.result(description, descriptionLines(description));
    }
    const fit = await checkpoint.fit({ ...options, ...(await loadTrainingFiles(options)) });
    const contents = await checkpoint.describe({ signal });
    const description = {
      kind: "checkpoint",
      location: checkpoint.location,
      sizeBytes: await checkpoint.sizeBytes(),
      ageSeconds,
      ...contents,
      problems: contents.problems.map(reporter.respell),
      fit: { ...fit, reasons: fit.reasons.map(reporter.respell) },
    };
    reporter.result(description, checkpointLines(description, Object.keys(options).length > 0));
  },
};
