// Mistakes in choosing documents that would otherwise pass for a result.

import { PairmillError } from "@pairmill/core";
import { formatCount, invalidOption, MAX_BATCH_BYTES } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { ReadContext } from "../documents/context.ts";
import type { CorpusBatch, ReadNeeds } from "../documents/corpus-batch.ts";
import { isObject } from "../documents/record-values.ts";
import { limitsIn } from "../documents/room.ts";
import { type InputFile, isPipe } from "../files/input-file.ts";
import { PackedList } from "../files/packed-list.ts";
import { showName } from "../files/show-names.ts";
import { listFields } from "../formats/text-field.ts";
import type { Plan, Shard } from "../plan/plan.ts";
import { readRanges } from "../read/read-ranges.ts";
import { fieldOf } from "./documents.ts";
import { type DocumentJob, isOneDocument } from "./read-job.ts";
import { fieldsNamed, type Step } from "./step.ts";

/** How much text is searched for a field, and in how many places, before it is left to the context. */
const SEARCH_BYTES = 2 ** 26;
const SEARCH_SHARDS = 64;
/** Enough records to list the fields from. */
const LISTED_RECORDS = 1000;
export const SEARCH_NEEDS: ReadNeeds = {
  cutFor: null,
  places: false,
  fields: "all",
  chunkBytes: 2 ** 16,
  bufferBytes: MAX_BATCH_BYTES,
};

/**
 * Refuses to sample a single document, or to choose by a field that no record has. It reads until
 * it has seen each field, which is usually one batch. Pipes are checked as they are read.
 * Where only part of a corpus was searched, a missing field is a warning, if there is a `say`.
 */
export async function checkChoice(
  job: DocumentJob,
  { files, shards }: Plan,
  context: ReadContext,
): Promise<void> {
  if (files.length === 0 || files.some(isPipe)) return;
  if (samplesAsRead(job) && files.length === 1 && isOneDocument(files.get(0), job.reading)) {
    throw oneDocument(files.get(0));
  }
  const search = new FieldSearch(job);
  const hasFields = ({ format, details }: InputFile): boolean =>
    format !== "text" || details !== undefined;
  const candidates = shards.filter(
    ({ file }) => hasFields(files.get(file)) && !isOneDocument(files.get(file), job.reading),
  );
  const mostBytes = SEARCH_BYTES / Math.min(candidates.length, SEARCH_SHARDS);
  const needs = { ...SEARCH_NEEDS, ...limitsIn(context.room), tempDir: context.tempDir };
  let bytes = 0;
  let isComplete = true;
  for (const { file, range } of spread(candidates)) {
    if (search.isOver) return;
    const end = Math.min(SEARCH_BYTES, bytes + Math.max(mostBytes, SEARCH_NEEDS.chunkBytes));
    for await (const batch of readRanges(
      files.get(file),
      [range],
      job.reading,
      needs,
      context.signal,
    )) {
      search.look(batch);
      bytes += Math.max(batch.bytes.length, batch.storedBytes);
      if (bytes >= end) isComplete = false;
      if (search.isOver || bytes >= end) break;
    }
    if (bytes >= SEARCH_BYTES) break;
  }
  // Records that all lack their text are reported as that, later.
  if (search.isOver || (search.documents === 0 && candidates.length > 0)) return;
  const error = search.failure(files, isComplete);
  if (isComplete || !context.say) throw error;
  context.say("warning", error.message, error.hint);
}

/** The same checks, at the end of a pipe. */
export async function* checkPipe(
  job: DocumentJob,
  file: InputFile,
  needs: ReadNeeds,
  read: (needs: ReadNeeds) => AsyncIterable<CorpusBatch>,
): AsyncGenerator<CorpusBatch> {
  const search = new FieldSearch(job);
  for await (const batch of read(search.isOver ? needs : { ...needs, fields: "all" })) {
    search.look(batch);
    yield batch;
  }
  if (search.documents > 0 && !search.isOver) throw search.failure(new PackedList([file]), true);
  if (search.documents === 1 && samplesAsRead(job)) throw oneDocument(file);
}

/** A user's module may add fields and documents, so nothing after one can be judged. */
function stepsBefore({ steps }: DocumentJob, ...ops: Step["op"][]): Step[] {
  const end = steps?.findIndex(({ op }) => ops.includes(op)) ?? -1;
  return steps?.slice(0, end < 0 ? undefined : end) ?? [];
}

function samplesAsRead(job: DocumentJob): boolean {
  return stepsBefore(job, "module", "split").some(({ op }) => op === "sample" || op === "holdout");
}

function oneDocument({ location }: InputFile): PairmillError {
  const problem = `${showLocation(location)} is one document, so a sample or holdout would be all or nothing`;
  return invalidOption(
    problem,
    'pass `documents: "lines"`, `documents: "paragraphs"` or `separator`',
  );
}

/** All the shards, in an order whose beginning is spread over the corpus. */
function* spread(shards: PackedList<Shard>): Generator<Shard> {
  const stride = Math.ceil(shards.length / SEARCH_SHARDS);
  for (let first = 0; first < stride; first++) {
    for (let index = first; index < shards.length; index += stride) yield shards.get(index);
  }
}

class FieldSearch {
  documents = 0;
  #missing: string[];
  readonly #seen = new Set<string>();

  constructor(job: DocumentJob) {
    this.#missing = fieldsNamed(stepsBefore(job, "module"));
  }

  get isOver(): boolean {
    return this.#missing.length === 0;
  }

  look({ ends, records = [] }: CorpusBatch): void {
    this.#missing = this.#missing.filter((name) =>
      records.every((record) => fieldOf(record, name) === undefined),
    );
    if (!this.isOver && this.documents < LISTED_RECORDS) {
      for (const record of records) this.#list(record, "");
    }
    this.documents += ends.length;
  }

  failure(files: PackedList<InputFile>, isComplete: boolean): PairmillError {
    const subject = files.length === 1 ? showLocation(files.get(0).location) : "the inputs";
    const which = isComplete ? "no record" : `none of ${formatCount(this.documents)} records tried`;
    const fields = listFields([...this.#seen].map((name) => ({ path: [name], holdsText: false })));
    const problem = `${which} in ${subject} has the field ${showName(this.#missing[0])}`;
    return new PairmillError("UNKNOWN_FIELD", `${problem}\n  fields here: ${fields}`, {
      hint: "name one of these, or $text, $bytes or $path for the document itself",
    });
  }

  #list(record: Record<string, unknown>, prefix: string): void {
    for (const [key, value] of Object.entries(record)) {
      const isNested = isObject(value) && !(value instanceof Date || value instanceof Uint8Array);
      if (isNested && prefix.length < 60) this.#list(value, `${prefix}${key}.`);
      else this.#seen.add(prefix + key);
    }
  }
}
