import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

/** Enough neighbours to compress well, and few enough that to unpack them for one costs little. */
const BLOCK_ITEMS = 256;
/** Each call to zlib leaves its last chunk behind until a full collection, so chunks are small. */
const ZLIB = { level: constants.Z_BEST_SPEED, chunkSize: 4096 };

/**
 * A list of JSON values that keeps all but its last few compressed. Neighbouring files differ in a few
 * characters, so each takes tens of bytes here and hundreds as an object.
 *
 * It is fastest when read in order. An item that is read twice may be two equal objects.
 */
export class PackedList<Item> implements Iterable<Item> {
  /** Strings of bytes, since a small Buffer keeps alive the whole chunk that it was cut from. */
  readonly #blocks: string[] = [];
  #rest: Item[] = [];
  #unpacked: { block: number; items: Item[] } | undefined;

  constructor(items: Iterable<Item> = []) {
    for (const item of items) this.push(item);
  }

  get length(): number {
    return this.#blocks.length * BLOCK_ITEMS + this.#rest.length;
  }

  push(item: Item): void {
    if (this.#rest.push(item) < BLOCK_ITEMS) return;
    const packed = deflateRawSync(JSON.stringify(this.#rest), ZLIB);
    this.#blocks.push(packed.toString("latin1"));
    this.#rest = [];
  }

  /** The index must be in the list. */
  get(index: number): Item {
    return this.#itemsOf(Math.floor(index / BLOCK_ITEMS))[index % BLOCK_ITEMS];
  }

  slice(start: number, end: number): Item[] {
    const length = Math.min(end, this.length) - start;
    return Array.from({ length }, (_, index) => this.get(start + index));
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let block = 0; block <= this.#blocks.length; block++) yield* this.#itemsOf(block);
  }

  find(test: (item: Item) => unknown): Item | undefined {
    for (const item of this) if (test(item)) return item;
    return undefined;
  }

  some(test: (item: Item) => unknown): boolean {
    return this.find(test) !== undefined;
  }

  every(test: (item: Item) => unknown): boolean {
    return !this.some((item) => !test(item));
  }

  reduce<Total>(add: (total: Total, item: Item, index: number) => Total, first: Total): Total {
    let [total, index] = [first, 0];
    for (const item of this) total = add(total, item, index++);
    return total;
  }

  flatMap<Other>(others: (item: Item, index: number) => Other[]): PackedList<Other> {
    return this.reduce((list, item, index) => {
      for (const other of others(item, index)) list.push(other);
      return list;
    }, new PackedList<Other>());
  }

  map<Other>(other: (item: Item, index: number) => Other): PackedList<Other> {
    return this.flatMap((item, index) => [other(item, index)]);
  }

  filter(test: (item: Item, index: number) => unknown): PackedList<Item> {
    return this.flatMap((item, index) => (test(item, index) ? [item] : []));
  }

  toJSON(): Item[] {
    return [...this];
  }

  #itemsOf(block: number): Item[] {
    if (block === this.#blocks.length) return this.#rest;
    if (this.#unpacked?.block !== block) {
      const json = inflateRawSync(Buffer.from(this.#blocks[block], "latin1"), ZLIB);
      this.#unpacked = { block, items: JSON.parse(json.toString()) };
    }
    return this.#unpacked.items;
  }
}
