/** A list of doubles whose buffer is used again after `clear`. */
export class NumberList {
  values: Float64Array = new Float64Array(256);
  length = 0;

  clear(): void {
    this.length = 0;
  }

  push(value: number): void {
    if (this.length === this.values.length) this.#grow(1);
    this.values[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    if (this.length + values.length > this.values.length) this.#grow(values.length);
    this.values.set(values, this.length);
    this.length += values.length;
  }

  view(): Float64Array {
    return this.values.subarray(0, this.length);
  }

  #grow(extra: number): void {
    const values = new Float64Array(2 * (this.length + extra));
    values.set(this.values);
    this.values = values;
  }
}
