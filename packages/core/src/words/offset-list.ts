/** A growing list of offsets. Set `length` to 0 to fill it again without allocating. */
export class OffsetList {
  items: Uint32Array = new Uint32Array(1024);
  length = 0;

  push(offset: number): void {
    if (this.length === this.items.length) this.#grow(1);
    this.items[this.length++] = offset;
  }

  append(offsets: Uint32Array): void {
    if (this.length + offsets.length > this.items.length) this.#grow(offsets.length);
    this.items.set(offsets, this.length);
    this.length += offsets.length;
  }

  view(): Uint32Array {
    return this.items.subarray(0, this.length);
  }

  #grow(extra: number): void {
    const items = new Uint32Array(2 * (this.length + extra));
    items.set(this.view());
    this.items = items;
  }
}
