import { PairmillError } from "@pairmill/core";
import { checkOptions, wholeNumber } from "@pairmill/core/internal";
import {
  checkChoice,
  checkWritable,
  type DocumentJob,
  isBelow,
  isOneDocument,
  joinLocation,
  type Plan,
  planCorpus,
  readContextOf,
  readSettings,
  resolveLocation,
  showLocation,
  stepsOf,
  withRun,
} from "@pairmill/stream/internal";
import { PARTITION_OPTIONS, type PartitionCorpusOptions } from "../options.ts";
import { deal, oneDocument } from "./deal.ts";
import { type PartitionManifest, partName, refuseOtherParts, writeManifest } from "./manifest.ts";
import { PartWriter } from "./part-writer.ts";

/**
 * Deals a corpus's documents round-robin into JSON Lines files, with all their fields, and writes a
 * `manifest.json` beside them. Training on the folder gives the tokenizer that the corpus gives.
 *
 * @example
 * ```ts
 * const { parts } = await partitionCorpus(["dump.jsonl.zst"], "parts", { parts: 8 });
 * ```
 */
export async function partitionCorpus(
  inputs: readonly string[],
  output: string,
  options: PartitionCorpusOptions,
): Promise<PartitionManifest> {
  const { parts } = checkOptions(PARTITION_OPTIONS, options);
  const rank =
    options.rank === undefined ? undefined : wholeNumber("rank", options.rank, 0, parts - 1);
  const job = { reading: readSettings(options), steps: stepsOf(options) };
  const folder = resolveLocation(output);
  return withRun(
    { signal: options.signal, onProgress: options.onProgress, exclude: [folder] },
    async (run) => {
      await checkWritable(output, "folder");
      await refuseOtherParts(folder, parts);
      const plan = await planCorpus(inputs, job.reading, readContextOf(run));
      for (const note of plan.notes) run.reporter.say("note", note);
      checkInputs(job, plan, folder);
      if (job.steps) await checkChoice(job, plan, readContextOf(run));

      const writers = Array.from({ length: parts }, (_, index) =>
        (rank ?? index) === index
          ? new PartWriter(joinLocation(folder, partName(index, parts)))
          : undefined,
      );
      try {
        const manifest = await deal(job, plan, writers, run);
        for (const writer of writers) await writer?.close();
        await writeManifest(folder, manifest);
        return manifest;
      } finally {
        await Promise.all(writers.map((writer) => writer?.discard()));
      }
    },
  );
}

function checkInputs(job: DocumentJob, { files }: Plan, folder: string): void {
  if (files.length === 1 && isOneDocument(files[0], job.reading)) throw oneDocument(files[0]);
  for (const { location, format } of files) {
    if (format === "counts") {
      throw new PairmillError(
        "INVALID_OPTION",
        `${showLocation(location)} holds counts, not documents`,
        { hint: "give the text" },
      );
    }
    if (isBelow(folder, location)) {
      throw new PairmillError(
        "INVALID_OPTION",
        `the input ${showLocation(location)} is inside the output`,
        { hint: "give -o another folder" },
      );
    }
  }
}
