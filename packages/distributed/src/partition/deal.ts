import { PairmillError } from "@pairmill/core";
import { MAX_BATCH_BYTES } from "@pairmill/core/internal";
import {
  bufferOf,
  type DocumentJob,
  documentLine,
  END,
  type InputFile,
  isPipe,
  type Plan,
  planBytes,
  type ReadNeeds,
  type ResumableRun,
  readJob,
  showLocation,
  textAt,
} from "@pairmill/stream/internal";
import { type PartitionManifest, partName } from "./manifest.ts";
import type { PartWriter } from "./part-writer.ts";

/** A document must fit in a string, with its escapes. */
const MAX_DOCUMENT_BYTES = Math.min(MAX_BATCH_BYTES, 2 ** 28);

export async function deal(
  job: DocumentJob,
  plan: Plan,
  writers: (PartWriter | undefined)[],
  run: ResumableRun,
): Promise<PartitionManifest> {
  const needs: ReadNeeds = {
    cutFor: null,
    places: false,
    fields: "all",
    chunkBytes: run.resources.chunkSize,
    bufferBytes: MAX_DOCUMENT_BYTES,
    tempDir: run.resources.tempDir,
  };
  const parts = writers.map((_, index) => ({
    file: partName(index, writers.length),
    documents: 0,
    bytes: 0,
  }));
  const total = plan.files.some(isPipe) ? null : planBytes(plan);
  let field: string[] | undefined;
  let [documents, bytes, skippedDocuments, filtered, done] = [0, 0, 0, 0, 0];
  for (const file of plan.files) {
    for await (const batch of readJob(job, file, [[0, END]], needs, run.signal)) {
      for (const note of batch.notes ?? []) run.reporter.say("note", note);
      const texts = bufferOf(batch.bytes);
      for (const [index, end] of batch.ends.entries()) {
        const [start, record] = [batch.ends[index - 1] ?? 0, batch.records?.[index]];
        const turn = documents++ % parts.length;
        parts[turn].documents++;
        parts[turn].bytes += end - start;
        field ??= file.details?.field ?? fieldHolding(texts.toString("utf8", start, end), record);
        const writer = writers[turn];
        if (!writer) continue;
        const text = texts.toString("utf8", start, end);
        if ((textAt(record, field) ?? text) !== text) throw fieldIsTaken(file, field);
        if (writer.add(documentLine(text, record, field))) await writer.flush();
      }
      bytes += batch.bytes.length;
      skippedDocuments += batch.skipped;
      filtered += batch.filtered ?? 0;
      done += batch.storedBytes;
      run.reporter.progress("write", done, total);
    }
  }
  if (!field)
    throw new PairmillError("EMPTY_INPUT", "the inputs gave no documents", {
      hint: "check the flags that say how to read and choose them",
    });
  if (documents + filtered === 1) throw oneDocument(plan.files[0]);
  const shares = parts.map((part) => ({
    ...part,
    percent: Math.round((10_000 * part.bytes) / Math.max(1, bytes)) / 100,
  }));
  return { field: field.join("."), documents, bytes, skippedDocuments, parts: shares };
}

/** A plan does not know the field of a pipe. */
function fieldHolding(text: string, record: Record<string, unknown> = {}): string[] {
  return [Object.keys(record).find((key) => textAt(record, [key]) === text) ?? "text"];
}

export function oneDocument({ location }: InputFile): PairmillError {
  return new PairmillError(
    "INVALID_OPTION",
    `${showLocation(location)} is one document, so it cannot be dealt out`,
    { hint: "pass --documents lines, --documents paragraphs or --separator" },
  );
}

function fieldIsTaken({ location }: InputFile, field: string[]): PairmillError {
  const name = JSON.stringify(field.join("."));
  return new PairmillError(
    "MISMATCH",
    `the parts keep their text in ${name}, where a record of ${showLocation(location)} has something else`,
    { hint: "partition the inputs whose fields differ apart" },
  );
}
