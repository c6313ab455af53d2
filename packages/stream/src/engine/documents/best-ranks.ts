import type { Rank } from "../../corpus/steps/step.ts";

/** Below every document's rank, and still JSON. */
const LOWEST: Rank = [-Number.MAX_VALUE, 0];

/** The highest ranks so far, as a min-heap in two columns: 16 bytes a document that is kept. */
export class BestRanks {
  readonly #count: number;
  readonly #times: number[] = [];
  readonly #lots: number[] = [];

  constructor(count: number) {
    this.#count = count;
  }

  get least(): Rank {
    return this.#times.length < this.#count ? LOWEST : [this.#times[0], this.#lots[0]];
  }

  add(time: number, lot: number): void {
    if (this.#times.length === this.#count) {
      if (this.#isBelow(0, time, lot)) this.#sink(0, time, lot);
      return;
    }
    this.#times.push(time);
    this.#lots.push(lot);
    if (this.#times.length < this.#count) return;
    for (let at = (this.#count >> 1) - 1; at >= 0; at--)
      this.#sink(at, this.#times[at], this.#lots[at]);
  }

  #isBelow(at: number, time: number, lot: number): boolean {
    return this.#times[at] < time || (this.#times[at] === time && this.#lots[at] < lot);
  }

  #sink(from: number, time: number, lot: number): void {
    const [times, lots] = [this.#times, this.#lots];
    let hole = from;
    for (let child = 2 * hole + 1; child < this.#count; child = 2 * hole + 1) {
      if (child + 1 < this.#count && this.#isBelow(child + 1, times[child], lots[child])) child++;
      if (!this.#isBelow(child, time, lot)) break;
      times[hole] = times[child];
      lots[hole] = lots[child];
      hole = child;
    }
    times[hole] = time;
    lots[hole] = lot;
  }
}
