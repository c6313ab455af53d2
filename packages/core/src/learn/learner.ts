// Picks the merges. The words are in the pool's segments; the pairs' counts are in the selector.
//
// Work goes in rounds. A round compacts the words and lists the positions of the best pairs, as many
// as there is room for. Each merge then visits its own list alone, and the pairs that it creates get
// lists if their counts are as high. The round ends when an unlisted pair might be the best.
import { countTooLarge } from "../counts/block.ts";
import { NumberList } from "../number-list.ts";
import type { LearnerPool } from "./learner-pool.ts";
import { NARROW_TOKENS } from "./memory.ts";
import { MergeBatch } from "./merge-batch.ts";
import { BATCH_OCCURRENCES, NO_LIST, Operation, reportRanges, reportRows } from "./messages.ts";
import { keptLists, newSelector, receiveReports, type Selector } from "./selector.ts";
import type { Priority, Vocabulary } from "./vocabulary.ts";

/** The share of the room that a round's first lists fill; the rest is for pairs to come. */
const FIRST_FILL = 0.85;
/** A round lists more pairs than it has merges to make, as some will fall. Too few cost a round. */
const PAIRS_PER_MERGE = 1.5;
const SPARE_PAIRS = 1000;
/** A merge of more than this share of the room ends its round, as its log would not fit beside it. */
const MAX_LOGGED_SHARE = 1 / 4;
/** The numbers in a merge request before the lists to keep. */
const MERGE_HEAD = 2;

/** Learning stops at this many tokens, or when the best pair is below the floor. */
export interface Goal {
  vocabSize: number;
  floor: Priority;
}

interface LearnerLimits extends Goal {
  /** A count that the last merge will probably reach. A wrong guess costs only time. */
  likelyLastCount: number;
  /** How many pairs are tracked at most. */
  pairs: number;
}

export class Learner {
  readonly #pool: LearnerPool;
  readonly #vocabulary: Vocabulary;
  readonly #limits: LearnerLimits;
  readonly #selector: Selector;
  /** The pairs that were passed over: the right ids for each left id. */
  readonly #passedOver = new Map<number, Set<number>>();
  readonly #batch = new MergeBatch();
  readonly #request = new NumberList(Float64Array);
  #roundMerges = 0;
  /** False in a round of one pair that is too frequent to list. Its merge scans all the cells. */
  #hasLists = true;
  /** The round ends here at the latest. Cells widen only between rounds. */
  #lastId = 0;

  constructor(pool: LearnerPool, vocabulary: Vocabulary, limits: LearnerLimits) {
    this.#pool = pool;
    this.#vocabulary = vocabulary;
    this.#limits = limits;
    const { pairs, vocabSize, floor } = limits;
    this.#selector = newSelector(vocabulary);
    this.#selector.reserve(pairs, vocabSize, reportRows(vocabSize));
    this.#selector.setLowestFloor(floor.count, floor.left, floor.right);
  }

  async start(): Promise<void> {
    await this.#countPairs(this.#limits.likelyLastCount);
    await this.#startRound();
  }

  /** Makes one merge or several. Returns false if no pair is frequent enough. */
  async step(): Promise<boolean> {
    const request = this.#request;
    const selector = this.#selector;
    while (!this.#fillBatch()) if (!(await this.#nextRound())) return false;
    const { merges, occurrences } = this.#batch;
    if (occurrences > MAX_LOGGED_SHARE * this.#pool.room) {
      request.items[0] = Operation.LastMerge;
      this.#lastId = this.#vocabulary.size;
    }
    request.items[1] = request.length;
    request.append(merges);
    receiveReports(selector, await this.#pool.ask(request.view()));
    for (let i = 0; i < merges.length; i += 4)
      selector.updateCounts(merges[i + 1], merges[i + 2], merges[i + 3]);
    request.length = MERGE_HEAD;
    request.append(keptLists(selector));
    return true;
  }

  /** Takes the next merges into the vocabulary and the batch. Returns false if the round is over. */
  #fillBatch(): boolean {
    const selector = this.#selector;
    const batch = this.#batch;
    const vocabulary = this.#vocabulary;
    // A merge frees its own list, and may list two new pairs for each position.
    const room = this.#pool.room - this.#pool.usedPositions - batch.occurrences;
    const lastId = this.#lastId;
    batch.clear();
    for (let pair = selector.best(); pair && vocabulary.size < lastId; pair = selector.best()) {
      const left = selector.leftOf(pair);
      const right = selector.rightOf(pair);
      const own = selector.occurrencesOf(pair);
      const occurrences = batch.occurrences + own;
      if (occurrences > room && this.#roundMerges > 0) break;
      if (batch.size > 0 && (occurrences > BATCH_OCCURRENCES || !batch.admits(left, right))) break;
      if (selector.countOf(pair) > Number.MAX_SAFE_INTEGER) throw countTooLarge("a pair");
      selector.removeBest(pair);
      if (vocabulary.passesOver(left, right)) {
        this.#passedOver.set(left, (this.#passedOver.get(left) ?? new Set<number>()).add(right));
        batch.passOver(left, right);
      } else {
        batch.add(this.#hasLists ? pair : NO_LIST, left, right, vocabulary.add(left, right), own);
        this.#roundMerges++;
      }
    }
    return batch.size > 0;
  }

  /** Returns false if no pair is left. */
  async #nextRound(): Promise<boolean> {
    while (this.#selector.gatherCandidates() === 0) {
      if (this.#selector.tracksAll()) return false;
      // The best count has fallen below the table's floor, where pairs were not tracked.
      await this.#countPairs(0);
    }
    await this.#startRound();
    return true;
  }

  async #countPairs(minCount: number): Promise<void> {
    const pool = this.#pool;
    const selector = this.#selector;
    const tokens = this.#vocabulary.size;
    selector.reset(minCount);
    await pool.ask(Float64Array.of(Operation.Compact, tokens));
    const bounds = await pool.ask(Float64Array.of(Operation.Recount, tokens));
    for (const [start, end] of reportRanges(bounds, this.#limits.vocabSize)) {
      receiveReports(selector, await pool.ask(Float64Array.of(Operation.Successors, start, end)));
      for (let left = start; left < end; left++) {
        selector.nextSection();
        for (const right of this.#passedOver.get(left) ?? []) selector.ignoreSuccessor(right);
        selector.addSuccessors(left);
      }
    }
  }

  async #startRound(): Promise<void> {
    const pool = this.#pool;
    const selector = this.#selector;
    const request = this.#request;
    const { vocabSize } = this.#limits;
    const { length: segments } = await pool.ask(
      Float64Array.of(Operation.Compact, this.#vocabulary.size),
    );
    const isWide = this.#vocabulary.size >= NARROW_TOKENS;
    this.#lastId = isWide ? vocabSize : Math.min(vocabSize, NARROW_TOKENS);

    const mergesLeft = this.#lastId - this.#vocabulary.size;
    const pairs = Math.ceil(SPARE_PAIRS + PAIRS_PER_MERGE * mergesLeft);
    selector.startRound(pairs, pool.room * FIRST_FILL, segments);
    this.#hasLists = selector.occurrencesOf(selector.best()) <= pool.room;
    this.#roundMerges = 0;
    this.#batch.clear();
    request.length = 0;
    request.push(Operation.List);
    for (
      let pair = selector.nextListed(0);
      pair && this.#hasLists;
      pair = selector.nextListed(pair)
    ) {
      request.push(pair);
      request.push(selector.leftOf(pair));
      request.push(selector.rightOf(pair));
    }
    await pool.ask(request.view());
    request.items[0] = Operation.Merge;
    request.length = MERGE_HEAD;
  }
}
