import {
  type Batch,
  type Counts,
  Pacer,
  WordCounter,
  type WordSettings,
} from "@pairmill/core/internal";
import { type Census, takeCensus } from "./census.ts";
import { ROUNDS } from "./rounds.ts";

/** The words of a sample, and how they lie in the corpus. */
export interface Tallied extends Census {
  /** The distinct words of each neighbourhood: an equal, unbroken part of the corpus. */
  neighbourhoods: number[];
  /** The time to count a byte of text, and to sort a distinct word. */
  countSeconds: number;
  sortSeconds: number;
}

/** Counts each piece of a sample twice: by its round, and by where in the corpus it lies. */
export class Tally {
  /** The text so far. */
  bytes = 0;
  #countMs = 0;
  readonly #rounds: WordCounter[];
  readonly #neighbourhoods: WordCounter[];

  constructor(settings: WordSettings, neighbourhoods: number) {
    const counters = (length: number): WordCounter[] =>
      Array.from({ length }, () => new WordCounter(settings));
    this.#rounds = counters(ROUNDS);
    this.#neighbourhoods = counters(neighbourhoods);
  }

  /** Whether a table has reached the limits of its kernel. */
  get isFull(): boolean {
    return this.#neighbourhoods.some((counter) => counter.isFull);
  }

  /** `place` runs from 0 at the start of the corpus to 1 at its end. */
  add(batch: Batch, round: number, place: number): void {
    if (batch.bytes.length === 0) return;
    this.#rounds[round].add(batch);
    const { length } = this.#neighbourhoods;
    const startMs = performance.now();
    this.#neighbourhoods[Math.min(length - 1, Math.floor(place * length))].add(batch);
    this.#countMs += performance.now() - startMs;
    this.bytes += batch.bytes.length;
  }

  /** `given` is the sum of the counts files among the inputs. */
  async finish(
    given: Counts,
    { givenWords, isRing }: { givenWords: number; isRing: boolean },
    signal?: AbortSignal,
  ): Promise<Tallied> {
    const pacer = new Pacer(signal);
    const neighbourhoods: number[] = [];
    let sortMs = 0;
    for (const counter of this.#neighbourhoods.splice(0)) {
      const startMs = performance.now();
      let words = 0;
      for (const _ of counter.drain()) words = counter.distinctWords;
      sortMs += performance.now() - startMs;
      neighbourhoods.push(words);
      if (pacer.isDue) await pacer.pause();
    }
    const words = neighbourhoods.reduce((sum, count) => sum + count, 0);
    const rounds = this.#rounds.splice(0).map((counter) => counter.drain());
    return {
      ...(await takeCensus(rounds, given, { mostWords: words + givenWords, isRing }, pacer)),
      neighbourhoods,
      countSeconds: this.#countMs / 1000 / Math.max(1, this.bytes),
      sortSeconds: sortMs / 1000 / Math.max(1, words),
    };
  }
}
