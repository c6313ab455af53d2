// The counts of the pairs near the top, in fixed memory. Most pairs are born far too rare ever to be
// merged, and counts only fall, so the table has a floor: every pair that reaches it is in here.
// When the table fills up, the floor rises.
//
// Open addressing. A slot is four doubles: the pair plus one (0 in an empty slot), its count, its
// occurrences in the distinct words, and the number of its position lists.
import { lastOf, leftOf, pairOf, type Rank, reaches, rightOf } from "./rank.ts";

const SLOT = 4;
const COUNT = 1;
const OCCURRENCES = 2;
const LIST = 3;
const MAX_LOAD = 0.6;

export const PAIR_SLOT_BYTES: number = 8 * SLOT;

export function pairCapacity(slots: number): number {
  return Math.floor(slots * MAX_LOAD);
}

export class PairTable {
  floor: Rank = lastOf(0);
  readonly #slots: Float64Array;
  readonly #shift: number;
  readonly #capacity: number;
  /** The slots in use are `#used[0, #size)`. */
  readonly #used: Int32Array;
  #size = 0;
  #survivors: Float64Array | undefined;

  /** `slots` is a power of two. */
  constructor(slots: number) {
    // A fresh page that is read and then written faults twice.
    this.#slots = new Float64Array(slots * SLOT).fill(0);
    this.#shift = Math.clz32(slots) + 1;
    this.#capacity = pairCapacity(slots);
    this.#used = new Int32Array(this.#capacity);
  }

  reset(floor: Rank): void {
    for (let i = 0; i < this.#size; i++) this.#slots.fill(0, this.#used[i], this.#used[i] + SLOT);
    this.#size = 0;
    this.floor = floor;
  }

  /** The pair's slot, or an empty one, whose count is 0. Valid until the next `add`. */
  find(left: number, right: number): number {
    const slots = this.#slots;
    const key = pairOf(left, right) + 1;
    let slot = (Math.imul(Math.imul(left, 0x2545f491) ^ right, 0x9e3779b1) >>> this.#shift) * SLOT;
    while (slots[slot] !== key && slots[slot] !== 0) slot = (slot + SLOT) & (slots.length - 1);
    return slot;
  }

  pair(slot: number): number {
    return this.#slots[slot] - 1;
  }

  count(slot: number): number {
    return this.#slots[slot + COUNT];
  }

  occurrences(slot: number): number {
    return this.#slots[slot + OCCURRENCES];
  }

  list(slot: number): number {
    return this.#slots[slot + LIST];
  }

  setList(slot: number, list: number): void {
    this.#slots[slot + LIST] = list;
  }

  /** Adds a pair that is not here, if it reaches the floor. Returns its slot, or -1. */
  add(left: number, right: number, count: number, occurrences: number): number {
    const pair = pairOf(left, right);
    if (!reaches(count, pair, this.floor)) return -1;
    if (this.#size === this.#capacity) {
      this.#raiseFloor();
      return this.add(left, right, count, occurrences);
    }
    const slot = this.find(left, right);
    this.#slots[slot] = pair + 1;
    this.#slots[slot + COUNT] = count;
    this.#slots[slot + OCCURRENCES] = occurrences;
    this.#used[this.#size++] = slot;
    return slot;
  }

  subtract(left: number, right: number, count: number, occurrences: number): void {
    const slot = this.find(left, right);
    if (this.#slots[slot] === 0) return;
    this.#slots[slot + COUNT] -= count;
    this.#slots[slot + OCCURRENCES] -= occurrences;
  }

  /** Takes a pair out of the running. */
  retire(slot: number): void {
    this.#slots[slot + COUNT] = 0;
  }

  /**
   * The best pairs whose costs fit a budget, at least one if any reaches the floor, and a rank that
   * only they reach. Their slots are in no order, and valid until the next call.
   */
  best(budget: number, costOf: (slot: number) => number): { slots: Int32Array; floor: Rank } {
    const used = this.#used;
    let end = this.#partition(0, this.#size, this.floor);
    let start = 0;
    let floor = this.floor;
    let isAll = true;
    // Quickselect: what is before `start` is taken, and what is from `end` on is not.
    while (start < end) {
      const pivot = used[start + ((end - start) >> 1)];
      const rank = { count: this.count(pivot), pair: this.pair(pivot) };
      const middle = this.#partition(start, end, rank);
      let cost = 0;
      for (let i = start; i < middle; i++) cost += costOf(used[i]);
      if (cost <= budget || middle === 1) {
        budget -= cost;
        start = middle;
        floor = rank;
      } else {
        end = this.#partition(start, middle, { count: rank.count, pair: rank.pair - 1 });
        isAll = false;
      }
    }
    return { slots: used.subarray(0, start), floor: isAll ? this.floor : floor };
  }

  /** Moves the slots that reach a rank to the front of a stretch, and returns their end. */
  #partition(start: number, end: number, rank: Rank): number {
    const used = this.#used;
    let middle = start;
    for (let i = start; i < end; i++) {
      const slot = used[i];
      if (!reaches(this.count(slot), this.pair(slot), rank)) continue;
      used[i] = used[middle];
      used[middle++] = slot;
    }
    return middle;
  }

  #raiseFloor(): void {
    const { slots, floor } = this.best(this.#capacity >> 1, () => 1);
    this.#survivors ??= new Float64Array((this.#capacity >> 1) * SLOT);
    const survivors = this.#survivors;
    const end = slots.length * SLOT;
    for (let i = 0; i < end; i++) survivors[i] = this.#slots[slots[i >> 2] + (i % SLOT)];
    this.reset(floor);
    for (let i = 0; i < end; i += SLOT) {
      const pair = survivors[i] - 1;
      const slot = this.add(
        leftOf(pair),
        rightOf(pair),
        survivors[i + COUNT],
        survivors[i + OCCURRENCES],
      );
      this.setList(slot, survivors[i + LIST]);
    }
  }
}
