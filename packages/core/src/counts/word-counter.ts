import { wasmBase64 } from "../kernel/generated/counter.ts";
import { instantiate } from "../kernel/instantiate.ts";
import { textPipelineOf } from "../pipeline/pipeline.ts";
import { createPreparer } from "../pipeline/prepare.ts";
import { stagesOf } from "../pipeline/stages.ts";
import { type NeighbourExports, splitByNeighbours } from "../sentencepiece/characters.ts";
import { createSentencePreparer } from "../sentencepiece/sentences.ts";
import type { Batch } from "../words/batch.ts";
import { Scanner, type ScannerExports } from "../words/scanner.ts";
import type { WordSettings } from "../words/settings.ts";
import { BLOCK_BYTES } from "./block.ts";
import { type DrainExports, drainTable } from "./drain-table.ts";

interface CounterExports extends ScannerExports, NeighbourExports, DrainExports {
  initCounter(maxWordBytes: number, blockBytes: number): number;
  countWords(): void;
  wordCount(): number;
  cutWordCount(): number;
  peakBytesAfter(newWords: number): number;
  heapTop(): number;
  distinctWordCount(): number;
}

/** The most text that one batch may hold. */
export const MAX_BATCH_BYTES: number = 2 ** 30;
/** Leaves room for the largest batch in a WebAssembly memory. */
export const MAX_COUNTER_BYTES: number = 1.5 * 2 ** 30;
/** The kernel's counts have 32 bits, and one more batch must not overflow them. */
const MAX_WORDS = 2 ** 31;
/** An upper bound on the new words in a batch of the usual size. */
const BATCH_WORDS = 1 << 16;

/** Turns batches of text into counts, in one thread. */
export interface Counter {
  add(batch: Batch): void;
  /** Words since the last drain. */
  readonly words: number;
  /** Those that were over the limit, and so were counted in pieces. */
  readonly cutWords: number;
  /** Whether to drain before the next batch. */
  readonly isFull: boolean;
  /** Yields the counts as sorted blocks, and then starts afresh. */
  drain(): Generator<Uint8Array>;
}

/** Counts the words of batches in one table. */
export class WordCounter implements Counter {
  readonly #kernel: CounterExports;
  readonly #scanner: Scanner;
  readonly #prepare: (batch: Batch) => Batch;
  readonly #blockAddress: number;
  readonly #limitBytes: number;

  /** It is full at `memoryBytes`. `maxBytes` is as for `instantiate`. */
  constructor(settings: WordSettings, memoryBytes: number = MAX_COUNTER_BYTES, maxBytes?: number) {
    this.#kernel = instantiate(wasmBase64, { maxBytes });
    const stages = stagesOf(textPipelineOf(settings));
    const { sentencepiece } = settings;
    this.#scanner = new Scanner(this.#kernel, sentencepiece ? { splits: [] } : stages);
    if (sentencepiece) splitByNeighbours(this.#kernel, sentencepiece);
    this.#prepare = sentencepiece
      ? createSentencePreparer(settings, sentencepiece)
      : createPreparer(stages, settings.specials);
    this.#blockAddress = this.#kernel.initCounter(settings.maxWordBytes, BLOCK_BYTES);
    this.#limitBytes = Math.min(memoryBytes, MAX_COUNTER_BYTES);
  }

  add(batch: Batch): void {
    this.#scanner.load(this.#prepare(batch));
    this.#kernel.countWords();
  }

  get words(): number {
    return this.#kernel.wordCount();
  }

  get cutWords(): number {
    return this.#kernel.cutWordCount();
  }

  /** Distinct words since the last drain: a lower bound until the next one begins, then exact. */
  get distinctWords(): number {
    return this.#kernel.distinctWordCount();
  }

  /** The memory that its kernel has taken, which `countingBytes` predicts. */
  get memoryBytes(): number {
    return this.#kernel.heapTop() >>> 0;
  }

  get isFull(): boolean {
    // Memory that is already taken cannot be given back, so it may as well be used.
    const limit = Math.max(this.#limitBytes, this.memoryBytes);
    return this.#kernel.peakBytesAfter(BATCH_WORDS) > limit || this.words >= MAX_WORDS;
  }

  drain(): Generator<Uint8Array> {
    return drainTable(this.#kernel, this.#blockAddress);
  }
}
