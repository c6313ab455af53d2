/** A growing list of a batch's ends, whose buffer is used again after `clear`. */
export class EndList {
  #ends = new Uint32Array(256);
  #count = 0;

  clear(): void {
    this.#count = 0;
  }

  push(end: number): void {
    if (this.#count === this.#ends.length) {
      const grown = new Uint32Array(this.#count * 2);
      grown.set(this.#ends);
      this.#ends = grown;
    }
    this.#ends[this.#count++] = end;
  }

  view(): Uint32Array {
    return this.#ends.subarray(0, this.#count);
  }
}
