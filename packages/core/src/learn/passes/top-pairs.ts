import { BlockReader, type Counts, countTooLarge } from "../../counts/block.ts";
import { idBytesFor, readId } from "../encoding.ts";
import type { Priority, Vocabulary } from "../vocabulary.ts";

/** The first pairs in the order of merging, out of any number, in bounded memory. */
export class TopPairs {
  /** The first pair that may merge. It is missing from the list if many were passed over. */
  best: Priority | undefined;
  length = 0;
  readonly #vocabulary: Vocabulary;
  readonly #limit: number;
  /** The count, left id and right id of each pair. Sorting keeps the better half. */
  readonly #pairs: Float64Array;

  private constructor(vocabulary: Vocabulary, limit: number) {
    this.#vocabulary = vocabulary;
    this.#limit = limit;
    this.#pairs = new Float64Array(2 * 3 * limit);
  }

  /** Reads a pass's counts of pairs, and keeps the first `limit` of those that reach the floor. */
  static async of(
    counts: Counts,
    floor: Priority,
    limit: number,
    vocabulary: Vocabulary,
  ): Promise<TopPairs> {
    const top = new TopPairs(vocabulary, limit);
    let last = floor;
    for await (const block of counts) last = top.#addBlock(block, last);
    top.#sort();
    return top;
  }

  at(index: number): Priority {
    const pairs = this.#pairs;
    return { count: pairs[3 * index], left: pairs[3 * index + 1], right: pairs[3 * index + 2] };
  }

  /** The left and right id of each of the first pairs. */
  ids(pairs: number): Uint32Array {
    return new Uint32Array(2 * pairs).map((_, i) => this.#pairs[3 * (i >> 1) + 1 + (i & 1)]);
  }

  /** Returns the new floor, which rises once the list is full and some pair may merge. */
  #addBlock(block: Uint8Array, floor: Priority): Priority {
    const vocabulary = this.#vocabulary;
    const idBytes = idBytesFor(vocabulary.size);
    for (const reader = new BlockReader(block); reader.next(); ) {
      const { count, start } = reader;
      if (count < floor.count) continue;
      if (count > Number.MAX_SAFE_INTEGER) throw countTooLarge("a pair");
      const left = readId(block, start, idBytes);
      const right = readId(block, start + idBytes, idBytes);
      const pair = { count, left, right };
      if (vocabulary.compare(pair, floor) > 0 || vocabulary.forbids(left, right)) continue;
      const isFirst = !this.best || vocabulary.compare(pair, this.best) < 0;
      if (isFirst && !vocabulary.passesOver(left, right)) this.best = pair;
      this.#put(this.length++, pair);
      if (this.length < 2 * this.#limit) continue;
      this.#sort();
      const last = this.at(this.length - 1);
      if (this.best) floor = vocabulary.compare(this.best, last) > 0 ? this.best : last;
    }
    return floor;
  }

  #put(index: number, { count, left, right }: Priority): void {
    this.#pairs[3 * index] = count;
    this.#pairs[3 * index + 1] = left;
    this.#pairs[3 * index + 2] = right;
  }

  #sort(): void {
    const pairs = this.#pairs;
    const order = Uint32Array.from({ length: this.length }, (_, i) => i).sort(
      (a, b) => pairs[3 * b] - pairs[3 * a] || this.#vocabulary.compare(this.at(a), this.at(b)),
    );
    this.length = Math.min(this.length, this.#limit);
    const kept = new Float64Array(3 * this.length);
    pairs.set(kept.map((_, i) => pairs[3 * order[Math.floor(i / 3)] + (i % 3)]));
  }
}
