// A pair is one number, `left * 2^24 + right`, so that the smaller pair wins a tie.

export const MAX_VOCAB_SIZE: number = 2 ** 24;

export const pairOf = (left: number, right: number): number => left * MAX_VOCAB_SIZE + right;
export const leftOf = (pair: number): number => Math.floor(pair / MAX_VOCAB_SIZE);
export const rightOf = (pair: number): number => pair - leftOf(pair) * MAX_VOCAB_SIZE;

/** A place in the order of merging. */
export interface Rank {
  count: number;
  pair: number;
}

/** The last place among the pairs of this count. */
export const lastOf = (count: number): Rank => ({ count, pair: Number.POSITIVE_INFINITY });

/** Whether a pair would be merged no later than one at `floor`. */
export function reaches(count: number, pair: number, floor: Rank): boolean {
  return count > floor.count || (count === floor.count && pair <= floor.pair);
}

/** Pairs, best first. A binary heap of count and pair, side by side. */
export class RankHeap {
  #entries = new Float64Array(1024);
  size = 0;

  get topCount(): number {
    return this.#entries[0];
  }

  get topPair(): number {
    return this.#entries[1];
  }

  push(count: number, pair: number): void {
    if (2 * this.size === this.#entries.length) {
      const grown = new Float64Array(2 * this.#entries.length);
      grown.set(this.#entries);
      this.#entries = grown;
    }
    let hole = this.size++;
    for (; hole > 0 && !this.#beats((hole - 1) >> 1, count, pair); hole = (hole - 1) >> 1) {
      this.#move((hole - 1) >> 1, hole);
    }
    this.#entries[2 * hole] = count;
    this.#entries[2 * hole + 1] = pair;
  }

  pop(): void {
    this.size--;
    this.replaceTop(this.#entries[2 * this.size], this.#entries[2 * this.size + 1]);
  }

  replaceTop(count: number, pair: number): void {
    const entries = this.#entries;
    let hole = 0;
    for (let child = 1; child < this.size; child = 2 * hole + 1) {
      if (
        child + 1 < this.size &&
        this.#beats(child + 1, entries[2 * child], entries[2 * child + 1])
      )
        child++;
      if (!this.#beats(child, count, pair)) break;
      this.#move(child, hole);
      hole = child;
    }
    entries[2 * hole] = count;
    entries[2 * hole + 1] = pair;
  }

  #beats(index: number, count: number, pair: number): boolean {
    const own = this.#entries[2 * index];
    return own > count || (own === count && this.#entries[2 * index + 1] < pair);
  }

  #move(from: number, to: number): void {
    this.#entries[2 * to] = this.#entries[2 * from];
    this.#entries[2 * to + 1] = this.#entries[2 * from + 1];
  }
}
