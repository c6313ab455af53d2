import { checkOptions, invalidOption, wholeNumber } from "@pairmill/core/internal";
import {
  type Corpus,
  Folder,
  isOneDocument,
  openCorpus,
  showLocation,
  withRun,
} from "@pairmill/stream/internal";
import { PARTITION_OPTIONS, type PartitionCorpusOptions } from "../options.ts";
import { type PartitionManifest, partName, refuseOtherParts, writeManifest } from "./manifest.ts";
import { PartWriter } from "./part-writer.ts";
import { oneDocument, writeRoundRobin } from "./round-robin.ts";

/**
 * Writes a corpus's documents round-robin into JSON Lines files, with all their fields, and puts a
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
  const { signal, onProgress } = options;
  return withRun({ signal, onProgress }, async (run) => {
    const folder = await Folder.forWriting(output);
    await refuseOtherParts(folder, parts);
    const say = run.reporter.say.bind(run.reporter);
    const corpus = await openCorpus(inputs, options, { exclude: [folder.location], signal, say });
    checkInputs(corpus, folder);

    const writers: (PartWriter | undefined)[] = [];
    try {
      for (let index = 0; index < parts; index++) {
        const isOwn = (rank ?? index) === index;
        writers.push(isOwn ? await PartWriter.open(folder, partName(index, parts)) : undefined);
      }
      const manifest = await writeRoundRobin(corpus, writers, run);
      for (const writer of writers) await writer?.close();
      await writeManifest(folder, manifest);
      return manifest;
    } finally {
      await Promise.all(writers.map((writer) => writer?.discard()));
    }
  });
}

function checkInputs({ job, plan: { files } }: Corpus, folder: Folder): void {
  if (files.length === 1 && isOneDocument(files.get(0), job.reading))
    throw oneDocument(files.get(0));
  const inside = files.find(({ location }) => folder.contains(location));
  if (!inside) return;
  const message = `the input ${showLocation(inside.location)} is inside the output`;
  throw invalidOption(message, "write the parts to another folder");
}
