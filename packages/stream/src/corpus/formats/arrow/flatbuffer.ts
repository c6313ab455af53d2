/**
 * A FlatBuffers table. It starts with the distance back to a list of 16-bit offsets, one for each
 * field, in which 0 means absent. A field that is a table or vector holds the distance to it.
 */
export class FlatTable {
  readonly #bytes: Buffer;
  readonly #start: number;

  constructor(bytes: Buffer, start: number = bytes.readUInt32LE(0)) {
    this.#bytes = bytes;
    this.#start = start;
  }

  byte(field: number): number {
    const at = this.#find(field);
    return at === undefined ? 0 : this.#bytes.readUInt8(at);
  }

  long(field: number): number {
    const at = this.#find(field);
    return at === undefined ? 0 : Number(this.#bytes.readBigInt64LE(at));
  }

  table(field: number): FlatTable | undefined {
    const at = this.#follow(field);
    return at === undefined ? undefined : new FlatTable(this.#bytes, at);
  }

  /** A vector of structs that are `width` 64-bit words each, as the bytes of each. */
  structs(field: number, width: number): Buffer[] {
    const at = this.#follow(field);
    if (at === undefined) return [];
    const [count, size] = [this.#bytes.readUInt32LE(at), 8 * width];
    if (at + 4 + count * size > this.#bytes.length) throw new Error("a list runs past its message");
    return Array.from({ length: count }, (_, i) => {
      const start = at + 4 + i * size;
      return this.#bytes.subarray(start, start + size);
    });
  }

  /** Empties a vector, in the bytes themselves. */
  clear(field: number): void {
    const at = this.#follow(field);
    if (at !== undefined) this.#bytes.writeUInt32LE(0, at);
  }

  #follow(field: number): number | undefined {
    const at = this.#find(field);
    return at === undefined ? undefined : at + this.#bytes.readUInt32LE(at);
  }

  #find(field: number): number | undefined {
    const list = this.#start - this.#bytes.readInt32LE(this.#start);
    const slot = 4 + 2 * field;
    const offset =
      slot < this.#bytes.readUInt16LE(list) ? this.#bytes.readUInt16LE(list + slot) : 0;
    return offset === 0 ? undefined : this.#start + offset;
  }
}

/** The 64-bit word at `index` of a struct, which must be a size or an offset. */
export function wordOf(struct: Buffer, index: number): number {
  const word = Number(struct.readBigInt64LE(8 * index));
  if (word < 0 || word > Number.MAX_SAFE_INTEGER) throw new Error("a size is impossible");
  return word;
}
