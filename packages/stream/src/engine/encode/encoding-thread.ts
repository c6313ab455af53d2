import { PairmillError, type Tokenizer } from "@pairmill/core";
import {
  type Batch,
  type EncodedBatch,
  encodeBatch,
  Markers,
  type Model,
  tokenizerOf,
} from "@pairmill/core/internal";
import type { CorpusBatch, ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import type { TextTotals } from "../../corpus/documents/totals.ts";
import { addBatch, noTotals } from "../../corpus/documents/totals.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import type { Notice } from "../../corpus/files/notice.ts";
import type { Task } from "../../corpus/plan/tasks.ts";
import type { Fused } from "../../corpus/steps/fuse.ts";
import { type DocumentJob, fuse, readJob } from "../../corpus/steps/read-job.ts";
import { showLocation } from "../../storage/location.ts";
import { type PackedBatch, unpackBatch } from "../threads/packed-batch.ts";
import type { Service } from "../threads/thread.ts";
import { droppedTextWarnings } from "../tokenizer-files/dropped-text.ts";
import { type Grouping, type GroupRun, groupRuns } from "./group-runs.ts";
import { type Dtype, IdWriter } from "./id-writer.ts";

/** What ids are wanted, and in what form. */
export interface Encoding {
  model: Model;
  /** What warnings call the tokenizer, if there are several. */
  name?: string;
  allowSpecial: boolean;
  dtype: Dtype;
  /** The ids before and after each document. */
  bosId: number | null;
  eosId: number | null;
  /** For an evaluation, whose parts then have `runs`. */
  grouping?: Grouping;
}

export interface EncodingSetup extends Encoding {
  job: DocumentJob;
  needs: ReadNeeds;
}

/** A stretch of the corpus, encoded. It may begin and end inside a document. */
export interface Part {
  idCount: number;
  /** For each document that ends in this part, how many of the part's ids lie before its end. */
  ends: Uint32Array;
  totals: TextTotals;
  storedBytes: number;
  notes: Notice[];
  /** A special token that the text holds, and that was encoded as plain text. */
  plainSpecial?: string;
  runs: GroupRun[];
}

/** On the main thread one model may serve many corpora, and its tables are built once. */
const tokenizers = new WeakMap<Model, Tokenizer>();

export const encodingService: Service<EncodingSetup, never, EncodingThread> = {
  name: "encode",
  create: (setup) => new EncodingThread(setup),
};

/** Each call that encodes is given a buffer, and the `take` that follows gives one back. */
export class EncodingThread {
  readonly #setup: EncodingSetup;
  readonly #tokenizer: Tokenizer;
  readonly #writer: IdWriter;
  #spare = new ArrayBuffer(0);
  #fused: Fused | undefined;
  /** Null once there is no need to look for them. */
  #specials: Markers | null;

  constructor(setup: EncodingSetup) {
    this.#setup = setup;
    this.#tokenizer = tokenizers.get(setup.model) ?? tokenizerOf(setup.model);
    tokenizers.set(setup.model, this.#tokenizer);
    this.#specials = setup.allowSpecial ? null : new Markers(this.#tokenizer.specials);
    this.#writer = new IdWriter(setup.dtype, setup.bosId, setup.eosId);
  }

  async encode(tasks: Task[], buffer: ArrayBuffer): Promise<Part> {
    const { job, needs } = this.#setup;
    const part = this.#begin(buffer);
    for (const { file, ranges } of tasks) {
      for await (const batch of readJob(job, file, ranges, needs)) this.#add(file, batch, part);
    }
    return { ...part, ...this.#writer.layout() };
  }

  /** Encodes a batch that another thread read, whose bytes begin the buffer. */
  async encodeBatch(file: InputFile, batch: PackedBatch, buffer: ArrayBuffer): Promise<Part> {
    const part = this.#begin(buffer);
    const read = unpackBatch(batch, buffer);
    this.#fused ??= await fuse(this.#setup.job);
    this.#add(file, this.#fused ? await this.#fused.apply(file, read) : read, part);
    return { ...part, ...this.#writer.layout() };
  }

  /** A buffer that begins with the ids of the last part. */
  take(): ArrayBuffer {
    return this.#writer.swap(this.#spare);
  }

  #begin(buffer: ArrayBuffer): Part {
    this.#spare = buffer;
    return { ...this.#writer.layout(), totals: noTotals(), storedBytes: 0, notes: [], runs: [] };
  }

  #add(file: InputFile, batch: CorpusBatch, part: Part): void {
    const { bytes, ends, open } = batch;
    const { grouping, allowSpecial } = this.#setup;
    if (ends.length > 0) {
      const encoded = this.#encode(file, batch);
      this.#writer.add(encoded, open);
      const runs =
        grouping && groupRuns({ file, batch, encoded }, grouping, this.#tokenizer, allowSpecial);
      for (const run of runs ?? []) part.runs.push(run);
    }
    if (this.#specials && this.#specials.find(bytes, 0, bytes.length) >= 0) {
      part.plainSpecial = this.#tokenizer.specials[this.#specials.index];
      this.#specials = null;
    }
    addBatch(part.totals, batch);
    part.storedBytes += batch.storedBytes;
    part.notes.push(
      ...(batch.notes ?? []),
      ...droppedTextWarnings(this.#tokenizer, this.#setup.name),
    );
  }

  #encode(file: InputFile, batch: Batch): EncodedBatch {
    try {
      return encodeBatch(this.#tokenizer, batch, this.#setup);
    } catch (cause) {
      if (!(cause instanceof PairmillError)) throw cause;
      const { code, message, hint } = cause;
      throw new PairmillError(code, `${showLocation(file.location)}: ${message}`, { hint, cause });
    }
  }
}
