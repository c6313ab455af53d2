/** A growing list of numbers. Set `length` to 0 to fill it again without allocating. */
export class NumberList<Items extends Uint32Array | Float64Array> {
  items: Items;
  length = 0;
  readonly #arrayType: new (
    length: number,
  ) => Items;

  constructor(arrayType: new (length: number) => Items) {
    this.#arrayType = arrayType;
    this.items = new arrayType(1024);
  }

  push(value: number): void {
    if (this.length === this.items.length) this.#grow(1);
    this.items[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    if (this.length + values.length > this.items.length) this.#grow(values.length);
    this.items.set(values, this.length);
    this.length += values.length;
  }

  view(): Items {
    return this.items.subarray(0, this.length) as Items;
  }

  #grow(extra: number): void {
    const items = new this.#arrayType(2 * (this.length + extra));
    items.set(this.view());
    this.items = items;
  }
}

export class OffsetList extends NumberList<Uint32Array> {
  constructor() {
    super(Uint32Array);
  }
}
