// Picks the merges. The words are in the crew's segments; here are the pairs' counts.
//
// Work goes in rounds. A round compacts the words and lists the positions of the best pairs, as many
// as there is room for. Each merge then visits its own list alone, and the pairs that it creates get
// lists if they rank with those. The round ends when an unlisted pair might be the best.
import { countTooLarge } from "../counts/block.ts";
import type { Crew } from "./crew.ts";
import { NARROW_TOKENS } from "./memory.ts";
import { MergeBatch } from "./merge-batch.ts";
import { BATCH_OCCURRENCES, END_OF_SECTION, Operation, reportRows } from "./messages.ts";
import { NumberList } from "./number-list.ts";
import { PairTable, pairCapacity } from "./pair-table.ts";
import { lastOf, leftOf, pairOf, type Rank, RankHeap, reaches, rightOf } from "./rank.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The share of the room that a round's first lists fill; the rest is for pairs to come. */
const FIRST_FILL = 0.85;
/** The most positions that a list leaves unused in its last block. */
const LIST_SLACK = 14;
/** The numbers in a merge request before the lists to keep. */
const MERGE_HEAD = 2;

export interface LearnerLimits {
  vocabSize: number;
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
  readonly #batch = new MergeBatch();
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

  /** Makes one merge or several. Returns false if no pair is frequent enough. */
  async step(): Promise<boolean> {
    const request = this.#request;
    while (!this.#fillBatch()) if (!(await this.#nextRound())) return false;
    const { merges } = this.#batch;
    request.values[1] = request.length;
    request.append(merges);
    await this.#crew.ask(request.view());
    request.length = MERGE_HEAD;
    for (let i = 0; i < merges.length; i += 4) {
      this.#crew.nextSection();
      this.#account(merges[i + 1], merges[i + 2], merges[i + 3]);
      request.push(END_OF_SECTION);
    }
    return true;
  }

  /** Takes the next merges into the vocabulary and the batch. Returns false if the round is over. */
  #fillBatch(): boolean {
    const table = this.#table;
    const batch = this.#batch;
    const vocabulary = this.#vocabulary;
    // A merge frees its own list, and may list two new pairs for each position.
    const room = this.#crew.room - this.#crew.usedPositions - batch.occurrences;
    const lastId = Math.min(
      this.#limits.vocabSize,
      this.#isWide ? Number.POSITIVE_INFINITY : NARROW_TOKENS,
    );
    batch.clear();
    for (
      let slot = this.#bestListed();
      slot >= 0 && vocabulary.size < lastId;
      slot = this.#bestListed()
    ) {
      const pair = table.pair(slot);
      const left = leftOf(pair);
      const right = rightOf(pair);
      const occurrences = batch.occurrences + table.occurrences(slot);
      if (occurrences > room && this.#roundMerges > 0) break;
      if (batch.size > 0 && (occurrences > BATCH_OCCURRENCES || !batch.admits(left, right))) break;
      if (table.count(slot) > Number.MAX_SAFE_INTEGER) throw countTooLarge("a pair");
      table.retire(slot);
      if (vocabulary.add(left, right)) {
        batch.add(table.list(slot), left, right, vocabulary.size - 1, table.occurrences(slot));
        this.#roundMerges++;
      } else {
        this.#refused.add(pair);
        batch.passOver(left, right);
      }
    }
    return batch.size > 0;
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
    const tokensAtOnce = Math.floor(reportRows(this.#limits.vocabSize) / (tokens + 1));
    for (let start = 0; start < tokens; start += tokensAtOnce) {
      const end = Math.min(tokens, start + tokensAtOnce);
      await crew.ask(Float64Array.of(Operation.Followers, start, end));
      for (let left = start; left < end; left++) {
        crew.nextSection();
        this.#addFollowers(left);
      }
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
    this.#batch.clear();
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
