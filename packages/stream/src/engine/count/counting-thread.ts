import { type Counter, TextCounter, type TextPass, WordCounter } from "@pairmill/core/internal";
import { collectGarbageIn } from "../../corpus/documents/collect-garbage.ts";
import type { CorpusBatch, ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import { addBatch, noTotals } from "../../corpus/documents/totals.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import type { Notice } from "../../corpus/files/notice.ts";
import type { Task } from "../../corpus/plan/tasks.ts";
import type { Fused } from "../../corpus/steps/fuse.ts";
import { fuse, readJob } from "../../corpus/steps/read-job.ts";
import { writeCounts } from "../counts/counts-file.ts";
import { type CountsFile, type Coverage, emptyCoverage, joinCovers } from "../counts/info.ts";
import { newCountsLocation } from "../counts/locations.ts";
import type { Job } from "../run/job.ts";
import { type PackedBatch, unpackBatch } from "../threads/packed-batch.ts";
import type { Service } from "../threads/thread.ts";

export interface CountingSetup {
  job: Job;
  /** The one that the job names. */
  pass: TextPass | undefined;
  needs: ReadNeeds;
  tableBytes: number;
  /** Where counts files go, and whether they must survive a power cut. */
  folder: string;
  durable: boolean;
  runId: string;
  saveEveryMs: number;
  /** A counts file takes in no further input file once it covers this many stored bytes. */
  groupBytes: number;
  /** A flag that the main thread sets to stop the counting. */
  stop: Int32Array;
}

export type CountingEvent =
  | { type: "read"; storedBytes: number }
  | { type: "saved"; file: CountsFile }
  | { type: "notes"; notes: Notice[] }
  | { type: "unsplit"; location: string };

const REPORT_MS = 50;
/** A counts file lists its inputs, and a longer list would outgrow the thread's allowance. */
const MAX_COVERS = 4096;
/** Enough text to tell whether the pattern splits it. */
const SPLIT_CHECK_BYTES = 2 ** 21;

export const countingService: Service<CountingSetup, CountingEvent, CountingThread> = {
  name: "count",
  create: (setup, emit) => new CountingThread(setup, emit),
};

/** Counts into one table, and turns it into a counts file when it is full or a save is due. */
export class CountingThread {
  readonly #setup: CountingSetup;
  readonly #emit: (event: CountingEvent) => void;
  readonly #counter: Counter;
  /** What the table holds. The last coverage is of `#file`. */
  #covers: Coverage[] = [];
  #totals = noTotals();
  #storedBytes = 0;
  #file: InputFile | undefined;
  /** The steps, for batches that another thread read. */
  #fused: Fused | undefined;
  #savedMs = performance.now();
  #reportedMs = 0;
  #unreportedBytes = 0;
  #isSplitChecked = false;
  /** Set while the table may disagree with its coverage, so that a failure saves nothing wrong. */
  #isInconsistent = false;

  constructor(setup: CountingSetup, emit: (event: CountingEvent) => void) {
    this.#setup = setup;
    this.#emit = emit;
    const { job, pass, tableBytes } = setup;
    this.#counter = pass
      ? new TextCounter(job.words, pass, tableBytes)
      : new WordCounter(job.words, tableBytes);
  }

  async count(tasks: Task[]): Promise<void> {
    const { job, needs, stop } = this.#setup;
    for (const { file, ranges } of tasks) {
      for await (const batch of readJob(job, file, ranges, needs)) {
        if (Atomics.load(stop, 0) !== 0) return;
        await this.#add(file, batch);
      }
    }
  }

  /** Counts a batch whose bytes begin a buffer, and hands the buffer back. */
  async countBatch(file: InputFile, batch: PackedBatch, buffer: ArrayBuffer): Promise<ArrayBuffer> {
    const read = unpackBatch(batch, buffer);
    this.#fused ??= await fuse(this.#setup.job);
    await this.#add(file, this.#fused ? await this.#fused.apply(file, read) : read);
    await collectGarbageIn(this.#setup.needs.room);
    return buffer;
  }

  async save(): Promise<void> {
    if (this.#covers.length === 0 || this.#isInconsistent) return;
    const { job, folder, durable, runId } = this.#setup;
    const counter = this.#counter;
    this.#checkSplit();
    const totals = { ...this.#totals, words: counter.words, cutWords: counter.cutWords };
    const info = { words: job.words, covers: joinCovers(this.#covers), totals };
    this.#isInconsistent = true;
    const file = await writeCounts(newCountsLocation(folder, runId), counter.drain(), info, {
      durable,
    });
    this.#isInconsistent = false;
    this.#emit({ type: "saved", file });
    this.#covers = [];
    this.#totals = noTotals();
    this.#storedBytes = 0;
    this.#savedMs = performance.now();
  }

  async #add(file: InputFile, batch: CorpusBatch): Promise<void> {
    if (this.#isInconsistent) return;
    if (batch.notes) this.#emit({ type: "notes", notes: batch.notes });
    const cover = await this.#coverOf(file);
    this.#isInconsistent = true;
    this.#counter.add(batch);
    this.#isInconsistent = false;

    const last = cover.ranges.at(-1);
    if (last?.[1] === batch.range[0]) last[1] = batch.range[1];
    else cover.ranges.push([...batch.range]);
    cover.textBytes += batch.bytes.length;
    addBatch(this.#totals, batch);
    this.#storedBytes += batch.storedBytes;
    this.#unreportedBytes += batch.storedBytes;

    const now = performance.now();
    if (now - this.#reportedMs >= REPORT_MS) {
      this.#emit({ type: "read", storedBytes: this.#unreportedBytes });
      this.#reportedMs = now;
      this.#unreportedBytes = 0;
    }
    if (this.#totals.bytes >= SPLIT_CHECK_BYTES) this.#checkSplit();
    if (this.#counter.isFull || now - this.#savedMs >= this.#setup.saveEveryMs) await this.save();
  }

  async #coverOf(file: InputFile): Promise<Coverage> {
    if (this.#covers.length > 0 && this.#file?.location !== file.location) {
      const bytes = Math.max(this.#storedBytes, file.size, this.#file?.size ?? 0);
      if (bytes >= this.#setup.groupBytes || this.#covers.length >= MAX_COVERS) await this.save();
    }
    if (this.#covers.length === 0 || this.#file?.location !== file.location) {
      this.#covers.push(await emptyCoverage(file, this.#setup.job.words));
      this.#file = file;
    }
    return this.#covers[this.#covers.length - 1];
  }

  /** Checks once whether the pattern fails to split the text into words. */
  #checkSplit(): void {
    // SentencePiece's words may well be whole sentences, and it has no pattern to change.
    if (this.#isSplitChecked || this.#setup.job.words.sentencepiece) return;
    if (!(this.#counter instanceof WordCounter) || !this.#file) return;
    this.#isSplitChecked = true;
    const { words, distinctWords } = this.#counter;
    // Where whole lines are words, every other word is a line end.
    if (words >= 30 && distinctWords > 0.4 * words && this.#totals.bytes > 40 * distinctWords)
      this.#emit({ type: "unsplit", location: this.#file.location });
  }
}
