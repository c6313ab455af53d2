import {
  type Batch,
  type Counts,
  Pacer,
  WordCounter,
  type WordSettings,
} from "@pairmill/core/internal";
import { FOLDS } from "./folds.ts";
import { measureWords, type WordStats } from "./word-stats.ts";

/** Room for an empty table and a few batches. */
const MIN_COUNTER_BYTES = 2 ** 25;

/** The words of a sample, and how they lie in the corpus. */
export interface SampleCounts extends WordStats {
  /** The distinct words of each region: an equal, contiguous part of the corpus. */
  regions: number[];
  /** The time to count a byte of text, and to sort a distinct word. */
  countSeconds: number;
  sortSeconds: number;
}

/** Counts each piece of a sample twice: by its fold, and by where in the corpus it lies. */
export class SampleCounter {
  /** The text so far. */
  bytes = 0;
  #countMs = 0;
  readonly #folds: WordCounter[];
  readonly #regions: WordCounter[];

  /** The folds' counters share `addressBytes`, and so do the regions'. */
  constructor(settings: WordSettings, regions: number, addressBytes: number) {
    const counters = (length: number): WordCounter[] => {
      const maxBytes = Math.max(MIN_COUNTER_BYTES, addressBytes / length);
      return Array.from({ length }, () => new WordCounter(settings, maxBytes / 2, maxBytes));
    };
    this.#folds = counters(FOLDS);
    this.#regions = counters(regions);
  }

  /** Whether a table has reached the limits of its kernel. */
  get isFull(): boolean {
    return [...this.#folds, ...this.#regions].some((counter) => counter.isFull);
  }

  /** `place` runs from 0 at the start of the corpus to 1 at its end. */
  add(batch: Batch, fold: number, place: number): void {
    if (batch.bytes.length === 0) return;
    this.#folds[fold].add(batch);
    const { length } = this.#regions;
    const startMs = performance.now();
    this.#regions[Math.min(length - 1, Math.floor(place * length))].add(batch);
    this.#countMs += performance.now() - startMs;
    this.bytes += batch.bytes.length;
  }

  /** `given` is the sum of the counts files among the inputs. */
  async finish(
    given: Counts,
    { givenWords, isCyclic }: { givenWords: number; isCyclic: boolean },
    signal?: AbortSignal,
  ): Promise<SampleCounts> {
    const pacer = new Pacer(signal);
    const regions: number[] = [];
    let sortMs = 0;
    for (const counter of this.#regions.splice(0)) {
      const startMs = performance.now();
      let words = 0;
      for (const _ of counter.drain()) words = counter.distinctWords;
      sortMs += performance.now() - startMs;
      regions.push(words);
      if (pacer.isDue) await pacer.pause();
    }
    const words = regions.reduce((sum, count) => sum + count, 0);
    const folds = this.#folds.splice(0).map((counter) => counter.drain());
    return {
      ...(await measureWords(folds, given, { maxWords: words + givenWords, isCyclic }, pacer)),
      regions,
      countSeconds: this.#countMs / 1000 / Math.max(1, this.bytes),
      sortSeconds: sortMs / 1000 / Math.max(1, words),
    };
  }
}
