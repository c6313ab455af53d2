/**
 * Merges that can be made in one request, with the result of making them one at a time.
 *
 * Merging (a, b) lowers only the pairs (x, a) and (b, y), and the pairs that it creates in their
 * place come later in the order than they did. So the next best pair is still next, as long as it is
 * not one of those. That fails after (a, a), whose new pairs replace (a, a) itself, and next to a
 * pair that was passed over.
 */
export class MergeBatch {
  /** Pair number, left, right and new id of each merge. */
  readonly merges: number[] = [];
  /** How often their pairs occur in the distinct words. */
  occurrences = 0;
  readonly #lefts = new Set<number>();
  readonly #rights = new Set<number>();
  readonly #passedLefts = new Set<number>();
  readonly #passedRights = new Set<number>();
  #isClosed = false;

  get size(): number {
    return this.merges.length / 4;
  }

  admits(left: number, right: number): boolean {
    return !this.#isClosed && !this.#rights.has(left) && !this.#lefts.has(right);
  }

  add(number: number, left: number, right: number, merged: number, occurrences: number): void {
    this.merges.push(number, left, right, merged);
    this.occurrences += occurrences;
    this.#lefts.add(left);
    this.#rights.add(right);
    this.#isClosed = left === right || this.#passedRights.has(left) || this.#passedLefts.has(right);
  }

  /** Notes, for good, a pair that was the best and was not merged. */
  passOver(left: number, right: number): void {
    this.#passedLefts.add(left);
    this.#passedRights.add(right);
  }

  clear(): void {
    this.merges.length = this.occurrences = 0;
    this.#lefts.clear();
    this.#rights.clear();
    this.#isClosed = false;
  }
}
