import type { Vocabulary } from "../vocabulary.ts";

const FIRST_PAIRS_PER_TOKEN = 1;
/** More pairs than this for each merge that is left would seldom save a pass. */
const MAX_PAIRS_PER_MERGE = 5;
const SPARE_PAIRS = 1000;
const TARGET_FILL = 0.8;
const MAX_GROWTH = 4;

/**
 * How many pairs a pass keeps. More give more merges, and larger fragments. It changes the number
 * of passes, and never the result.
 */
export class PairQuota {
  readonly #vocabulary: Vocabulary;
  readonly #vocabSize: number;
  #perToken = FIRST_PAIRS_PER_TOKEN;
  #spare = SPARE_PAIRS;

  constructor(vocabulary: Vocabulary, vocabSize: number) {
    this.#vocabulary = vocabulary;
    this.#vocabSize = vocabSize;
  }

  get pairs(): number {
    const tokens = this.#vocabulary.size;
    const useful = MAX_PAIRS_PER_MERGE * (this.#vocabSize - tokens) + this.#spare;
    return Math.min(Math.floor(this.#perToken * tokens), useful);
  }

  /**
   * Takes in how full the memory was with the fragments of this many pairs. Too many are not
   * corrected, since passes over their fragments cost less than further passes over the words.
   */
  note(kept: number, fill: number): void {
    this.#perToken = (kept / this.#vocabulary.size) * Math.max(1, growthTo(fill));
  }

  /** The quota for passes over fragments that did not fit. */
  forFragments(fill: number): PairQuota {
    const quota = new PairQuota(this.#vocabulary, this.#vocabSize);
    quota.#perToken = this.#perToken * growthTo(fill);
    return quota;
  }

  /** After this many pairs left the words nearly whole. */
  narrow(kept: number): void {
    this.#perToken = kept / MAX_GROWTH / this.#vocabulary.size;
  }

  /** After all the pairs that were kept turned out to be passed over, or none was kept. */
  widen(kept: number): void {
    this.#perToken = (2 * kept + 1) / this.#vocabulary.size;
    this.#spare = Math.max(this.#spare, 2 * kept);
  }
}

/** Fragments grow roughly as the square of the pairs. */
function growthTo(fill: number): number {
  return Math.min(MAX_GROWTH, Math.sqrt(TARGET_FILL / fill));
}
