import { PairmillError } from "@pairmill/core";
import { MAX_BATCH_BYTES, wholeNumber } from "@pairmill/core/internal";
import type { ChooseOptions, ReadOptions, RunOptions } from "@pairmill/stream";
import {
  checkChoice,
  checkWritable,
  type DocumentJob,
  documentLine,
  END,
  type InputFile,
  isBelow,
  isOneDocument,
  isPipe,
  joinLocation,
  type Plan,
  planBytes,
  planCorpus,
  type ReadNeeds,
  Run,
  readJob,
  readSettings,
  resolveLocation,
  showLocation,
  stepsOf,
  textAt,
} from "@pairmill/stream/internal";
import { type PartitionManifest, partName, refuseOtherParts, writeManifest } from "./manifest.ts";
import { PartWriter } from "./part-writer.ts";

/** The options of {@link partitionCorpus}. */
export interface PartitionCorpusOptions
  extends ReadOptions,
    ChooseOptions,
    Pick<RunOptions, "signal" | "onProgress"> {
  /** How many files to deal the documents into. */
  parts: number;
  /** Writes only this part, from 0. The whole corpus is still read. */
  rank?: number;
}

/** They are all open at once. */
const MAX_PARTS = 4096;
/** A document must fit in a string, with its escapes. */
const MAX_DOCUMENT_BYTES = Math.min(MAX_BATCH_BYTES, 2 ** 28);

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
  const parts = wholeNumber("--parts", options.parts, 1, MAX_PARTS);
  const rank =
    options.rank === undefined ? undefined : wholeNumber("--rank", options.rank, 0, parts - 1);
  const job = { reading: readSettings(options), steps: stepsOf(options) };
  const folder = resolveLocation(output);
  return Run.with(
    { signal: options.signal, onProgress: options.onProgress, exclude: [folder] },
    async (run) => {
      await checkWritable(output, "folder");
      await refuseOtherParts(folder, parts);
      const plan = await planCorpus(inputs, job.reading, run);
      for (const note of plan.notes) run.say("note", note);
      checkInputs(job, plan, folder);
      if (job.steps)
        await checkChoice(job, plan, {
          signal: run.signal,
          warn: (message, hint) => run.say("warning", message, hint),
        });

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

async function deal(
  job: DocumentJob,
  plan: Plan,
  writers: (PartWriter | undefined)[],
  run: Run,
): Promise<PartitionManifest> {
  const needs: ReadNeeds = {
    cutFor: null,
    places: false,
    fields: "all",
    chunkBytes: run.chunkSize,
    bufferBytes: MAX_DOCUMENT_BYTES,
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
      for (const note of batch.notes ?? []) run.say("note", note);
      const texts = Buffer.from(batch.bytes.buffer, batch.bytes.byteOffset, batch.bytes.length);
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
      run.progress("write", done, total);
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

function oneDocument({ location }: InputFile): PairmillError {
  return new PairmillError(
    "INVALID_OPTION",
    `${showLocation(location)} is one document, so it cannot be dealt out`,
    {
      hint: "pass --documents lines, --documents paragraphs or --separator",
    },
  );
}

function fieldIsTaken({ location }: InputFile, field: string[]): PairmillError {
  const name = JSON.stringify(field.join("."));
  return new PairmillError(
    "MISMATCH",
    `the parts keep their text in ${name}, where a record of ${showLocation(location)} has something else`,
    {
      hint: "partition the inputs whose fields differ apart",
    },
  );
}
