import { PairmillError } from "@pairmill/core";
import { invalidOption, MAX_BATCH_BYTES } from "@pairmill/core/internal";
import {
  type Corpus,
  type InputFile,
  isPipe,
  planBytes,
  RecordLines,
  type ResumableRun,
  readCorpus,
  showLocation,
} from "@pairmill/stream/internal";
import { type PartitionManifest, partName } from "./manifest.ts";
import type { PartWriter } from "./part-writer.ts";

/** A document must fit in a string, with its escapes. */
const MAX_DOCUMENT_BYTES = Math.min(MAX_BATCH_BYTES, 2 ** 28);

/** Gives each document to the next part. A part with no writer is only counted. */
export async function writeRoundRobin(
  corpus: Corpus,
  writers: (PartWriter | undefined)[],
  { resources, reporter, signal }: ResumableRun,
): Promise<PartitionManifest> {
  const { chunkSize: chunkBytes, tempDir } = resources;
  const limits = { chunkBytes, bufferBytes: MAX_DOCUMENT_BYTES, tempDir };
  const needs = { cutFor: null, places: false, fields: "all", ...limits } as const;
  const context = { signal, say: reporter.say.bind(reporter) };
  const parts = writers.map(() => ({ documents: 0, bytes: 0 }));
  const total = corpus.plan.files.some(isPipe) ? null : planBytes(corpus.plan);
  let lines: RecordLines | undefined;
  let [documents, bytes, skippedDocuments, filtered, done] = [0, 0, 0, 0, 0];
  for await (const { file, batch, textOf } of readCorpus(corpus, needs, context)) {
    for (const [index, end] of batch.ends.entries()) {
      const record = batch.records?.[index];
      const part = documents++ % parts.length;
      parts[part].documents++;
      parts[part].bytes += end - (batch.ends[index - 1] ?? 0);
      lines ??= new RecordLines(file, corpus.job.reading, textOf(index), record);
      const writer = writers[part];
      if (writer?.add(lines.of(file, textOf(index), record))) await writer.flush();
    }
    bytes += batch.bytes.length;
    skippedDocuments += batch.skipped;
    filtered += batch.filtered ?? 0;
    done += batch.storedBytes;
    reporter.progress("write", done, total);
  }
  if (!lines) {
    const hint = "check the options that say how to read and choose them";
    throw new PairmillError("EMPTY_INPUT", "the inputs gave no documents", { hint });
  }
  if (documents + filtered === 1) throw oneDocument(corpus.plan.files.get(0));
  const summaries = parts.map((part, index) => ({
    file: partName(index, parts.length),
    ...part,
    percent: Math.round((10_000 * part.bytes) / Math.max(1, bytes)) / 100,
  }));
  return { field: lines.field.join("."), documents, bytes, skippedDocuments, parts: summaries };
}

export function oneDocument({ location }: InputFile): PairmillError {
  return invalidOption(
    `${showLocation(location)} is one document, so it cannot be partitioned`,
    'pass `documents: "lines"`, `documents: "paragraphs"` or `separator`',
  );
}
