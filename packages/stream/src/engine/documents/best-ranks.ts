import type { Rank } from "../../corpus/steps/step.ts";

/** Below every document's rank, and still JSON. */
const LOWEST: Rank = [-Number.MAX_VALUE, 0];

/** The highest ranks so far, as a min-heap in two columns: 16 bytes a document that is kept. */
export class BestRanks {
  readonly #count: number;
  readonly #times: number[] = [];
  readonly #draws: number[] = [];

  constructor(count: number) {
    this.#count = count;
  }

  get least(): Rank {
    return this.#times.length < this.#count ? LOWEST : [this.#times[0], this.#draws[0]];
  }

  add(time: number, draw: number): void {
    if (this.#times.length === this.#count) {
      if (this.#isBelow(0, time, draw)) this.#sink(0, time, draw);
      return;
    }
    this.#times.push(time);
    this.#draws.push(draw);
    if (this.#times.length < this.#count) return;
    for (let at = (this.#count >> 1) - 1; at >= 0; at--)
      this.#sink(at, this.#times[at], this.#draws[at]);
  }

  #isBelow(at: number, time: number, draw: number): boolean {
    return this.#times[at] < time || (this.#times[at] === time && this.#draws[at] < draw);
  }

  #sink(from: number, time: number, draw: number): void {
    const [times, draws] = [this.#times, this.#draws];
    let hole = from;
    for (let child = 2 * hole + 1; child < this.#count; child = 2 * hole + 1) {
      if (child + 1 < this.#count && this.#isBelow(child + 1, times[child], draws[child])) child++;
      if (!this.#isBelow(child, time, draw)) break;
      times[hole] = times[child];
      draws[hole] = draws[child];
      hole = child;
    }
    times[hole] = time;
    draws[hole] = draw;
  }
}
