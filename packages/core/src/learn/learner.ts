// Picks the merges. The words are in the crew's segments; here are the pairs' counts.
//
// Work goes in rounds. A round compacts the words and lists the positions of the best pairs, as many
// as there is room for. Each merge then visits its own list alone, and the pairs that it creates get
// lists if they rank with those. The round ends when an unlisted pair might be the best.
import { countTooLarge } from "../counts/block.ts";
import type { Crew } from "./crew.ts";
import { NARROW_TOKENS } from "./memory.ts";
import { Operation } from "./messages.ts";
import { NumberList } from "./number-list.ts";
import { PairTable, pairCapacity } from "./pair-table.ts";
import { lastOf, leftOf, pairOf, type Rank, RankHeap, reaches, rightOf } from "./rank.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The share of the room that a round's first lists fill; the rest is for pairs to come. */
const FIRST_FILL = 0.65;
/** The most positions that a list leaves unused in its last block. */
const LIST_SLACK = 14;
/** The numbers in a merge request before the lists to keep. */
const MERGE_HEAD = 5;

export interface LearnerLimits {
  minFrequency: number;
  maxTokenBytes: number;
  /** A count that the last merge will probably reach. A wrong guess costs only time. */
  likelyLastCount: number;
  pairSlots: number;
}

export class Learner {
  readonly #crew: Crew;
  readonly #vocabulary: Vocabulary;
  readonly #limits: LearnerLimits;
  readonly #table: PairTable;
  /** The listed pairs. A count in here may be too high, and is checked when it comes to the top. */
  readonly #heap = new RankHeap();
  /** Pairs that spell a token that exists. */
  readonly #refused = new Set<number>();
  readonly #request = new NumberList();
  /** Every pair that reaches this, and the table's floor, has lists. */
  #listFloor: Rank = lastOf(Number.POSITIVE_INFINITY);
  #lists = 0;
  #roundMerges = 0;
  #isWide = false;

  constructor(crew: Crew, vocabulary: Vocabulary, limits: LearnerLimits) {
    this.#crew = crew;
    this.#vocabulary = vocabulary;
    this.#limits = limits;
    this.#table = new PairTable(limits.pairSlots);
  }

  async start(): Promise<void> {
    await this.#countPairs(Math.max(this.#limits.minFrequency, this.#limits.likelyLastCount));
    await this.#startRound();
  }

  /** Makes one merge. Returns false if no pair is frequent enough. */
  async step(): Promise<boolean> {
    const table = this.#table;
    for (;;) {
      const slot = this.#bestListed();
      if (slot < 0 || !this.#hasRoomFor(slot)) {
        if (!(await this.#nextRound())) return false;
        continue;
      }
      if (table.count(slot) > Number.MAX_SAFE_INTEGER) throw countTooLarge("a pair");
      const pair = table.pair(slot);
      const left = leftOf(pair);
      const right = rightOf(pair);
      table.retire(slot);
      if (!this.#vocabulary.add(left, right)) {
        this.#refused.add(pair);
        continue;
      }
      const merged = this.#vocabulary.size - 1;
      const request = this.#request.view();
      request[1] = table.list(slot);
      request[2] = left;
      request[3] = right;
      request[4] = merged;
      await this.#crew.ask(request);
      this.#request.length = MERGE_HEAD;
      this.#account(left, right, merged);
      this.#roundMerges++;
      return true;
    }
  }

  /** The slot of the best pair, or -1 if that may be one without lists. */
  #bestListed(): number {
    const heap = this.#heap;
    const table = this.#table;
    while (heap.size > 0) {
      const pair = heap.topPair;
      const slot = table.find(leftOf(pair), rightOf(pair));
      const count = table.count(slot);
      if (!reaches(count, pair, this.#listFloor) || !reaches(count, pair, table.floor)) heap.pop();
      else if (count < heap.topCount) heap.replaceTop(count, pair);
      else return slot;
    }
    return -1;
  }

  #hasRoomFor(slot: number): boolean {
    if (!this.#isWide && this.#vocabulary.size >= NARROW_TOKENS) return false;
    // A merge frees its own list, and may list two new pairs for each position.
    const needed = this.#crew.usedPositions + this.#table.occurrences(slot);
    return needed <= this.#crew.room || this.#roundMerges === 0;
  }

  /** Moves the counts of the pairs beside a merge to the pairs that take their place. */
  #account(left: number, right: number, merged: number): void {
    const { neighbours, neighbourCount, sums } = this.#crew;
    for (let i = 0; i < neighbourCount; i++) {
      const neighbour = neighbours[i];
      const token = neighbour >> 1;
      let count = sums[2 * neighbour];
      let occurrences = sums[2 * neighbour + 1];
      if ((neighbour & 1) === 0) {
        if (token !== merged) this.#table.subtract(token, left, count, occurrences);
        this.#addPair(token, merged, count, occurrences, neighbour);
      } else {
        this.#table.subtract(right, token, count, occurrences);
        if (token === left) {
          // In `abab`, the pair (ab, a) is born at the first merge and gone at the second.
          count -= sums[4 * merged];
          occurrences -= sums[4 * merged + 1];
        }
        this.#addPair(merged, token, count, occurrences, neighbour);
      }
    }
  }

  #addPair(
    left: number,
    right: number,
    count: number,
    occurrences: number,
    neighbour: number,
  ): void {
    if (count < this.#table.floor.count || this.#isTooLong(left, right)) return;
    const slot = this.#table.add(left, right, count, occurrences);
    const pair = pairOf(left, right);
    if (slot < 0 || !reaches(count, pair, this.#listFloor)) return;
    if (this.#lists === pairCapacity(this.#limits.pairSlots)) {
      // Out of list numbers: the round can go on only with the pairs that beat this one.
      this.#listFloor = { count, pair: pair - 1 };
      return;
    }
    this.#table.setList(slot, this.#lists);
    this.#request.push(neighbour);
    this.#request.push(this.#lists++);
    this.#heap.push(count, pair);
  }

  #isTooLong(left: number, right: number): boolean {
    const { lengths } = this.#vocabulary;
    return lengths[left] + lengths[right] > this.#limits.maxTokenBytes;
  }

  /** Returns false if no pair is left. */
  async #nextRound(): Promise<boolean> {
    const last = lastOf(this.#limits.minFrequency);
    while (this.#table.best(0, () => 1).slots.length === 0) {
      if (reaches(last.count, last.pair, this.#table.floor)) return false;
      // The best count has sunk below the table's floor, where pairs were not followed.
      await this.#countPairs(last.count);
    }
    await this.#startRound();
    return true;
  }

  async #countPairs(minCount: number): Promise<void> {
    const crew = this.#crew;
    const tokens = this.#vocabulary.size;
    this.#table.reset(lastOf(minCount));
    await crew.ask(Float64Array.of(Operation.Compact, tokens));
    await crew.ask(Float64Array.of(Operation.Survey, tokens));
    for (let left = 0; left < tokens; left++) {
      await crew.ask(Float64Array.of(Operation.Followers, left));
      this.#addFollowers(left);
    }
  }

  #addFollowers(left: number): void {
    const { neighbours, neighbourCount, sums } = this.#crew;
    for (let i = 0; i < neighbourCount; i++) {
      const neighbour = neighbours[i];
      const right = neighbour >> 1;
      if (sums[2 * neighbour] < this.#table.floor.count || this.#isTooLong(left, right)) continue;
      if (this.#refused.has(pairOf(left, right))) continue;
      this.#table.add(left, right, sums[2 * neighbour], sums[2 * neighbour + 1]);
    }
  }

  async #startRound(): Promise<void> {
    const crew = this.#crew;
    const table = this.#table;
    const request = this.#request;
    await crew.ask(Float64Array.of(Operation.Compact, this.#vocabulary.size));
    this.#isWide = this.#vocabulary.size >= NARROW_TOKENS;

    const { slots, floor } = table.best(crew.room * FIRST_FILL, (slot) => {
      const positions = table.occurrences(slot);
      return positions + LIST_SLACK * Math.min(positions, crew.segments);
    });
    this.#listFloor = floor;
    this.#heap.size = this.#lists = this.#roundMerges = 0;
    request.clear();
    request.push(Operation.List);
    for (const slot of slots) {
      const pair = table.pair(slot);
      table.setList(slot, this.#lists++);
      this.#heap.push(table.count(slot), pair);
      request.push(leftOf(pair));
      request.push(rightOf(pair));
    }
    await crew.ask(request.view());
    request.values[0] = Operation.Merge;
    request.length = MERGE_HEAD;
  }
}
