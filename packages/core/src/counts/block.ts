// Counts travel in blocks of whole records: the word's length, its UTF-8 bytes, its count. Both
// numbers are varints (seven bits a byte, low bits first), and counts are exact to 2^53.
import { PairmillError } from "../error.ts";

/** Distinct words in byte order, with their counts. A block is valid until the next is read. */
export type Counts = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A block ends with the record that takes it past this size. */
export const BLOCK_BYTES: number = 1 << 16;

const MAX_VARINT_BYTES = 8;

export function countTooLarge(what: string): PairmillError {
  return new PairmillError("LIMIT_EXCEEDED", `the count of ${what} is above 2^53`, {
    hint: "scale the counts or the weights down",
  });
}

/** Walks a block. After `next()`, the word is `bytes[start, end)`. */
export class BlockReader {
  bytes: Uint8Array;
  start = 0;
  end = 0;
  count = 0;
  #offset = 0;

  constructor(bytes: Uint8Array = new Uint8Array(0)) {
    this.bytes = bytes;
  }

  open(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.#offset = 0;
  }

  next(): boolean {
    const { bytes } = this;
    const offset = this.#offset;
    if (offset >= bytes.length) return false;
    // Nearly all lengths and counts take one byte.
    const end = offset + 1 + bytes[offset];
    if (bytes[offset] < 0x80 && bytes[end] < 0x80) {
      this.start = offset + 1;
      this.end = end;
      this.count = bytes[end];
      this.#offset = end + 1;
    } else {
      this.#nextOfAnySize();
    }
    return true;
  }

  #nextOfAnySize(): void {
    const length = this.#varint();
    this.start = this.#offset;
    this.end = this.#offset += length;
    this.count = this.#varint();
  }

  get word(): Uint8Array {
    return this.bytes.subarray(this.start, this.end);
  }

  #varint(): number {
    let byte = this.bytes[this.#offset++];
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes[this.#offset++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }
}

export function wordsIn(block: Uint8Array): number {
  let words = 0;
  for (const reader = new BlockReader(block); reader.next(); ) words++;
  return words;
}

/** Builds blocks in one buffer that it reuses. */
export class BlockWriter {
  #bytes = new Uint8Array(BLOCK_BYTES + 1024);
  #length = 0;

  get isFull(): boolean {
    return this.#length >= BLOCK_BYTES;
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  add(source: Uint8Array, start: number, end: number, count: number): void {
    if (count > Number.MAX_SAFE_INTEGER) throw countTooLarge("a word");
    const needed = this.#length + end - start + 2 * MAX_VARINT_BYTES;
    if (needed > this.#bytes.length) {
      const larger = new Uint8Array(needed + BLOCK_BYTES);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#varint(end - start);
    const bytes = this.#bytes;
    let length = this.#length;
    for (let i = start; i < end; i++) bytes[length++] = source[i];
    this.#length = length;
    this.#varint(count);
  }

  /** The block so far, valid until the next `add`. */
  take(): Uint8Array {
    const block = this.#bytes.subarray(0, this.#length);
    this.#length = 0;
    return block;
  }

  #varint(value: number): void {
    for (; value >= 0x80; value = Math.floor(value / 0x80)) {
      this.#bytes[this.#length++] = (value & 0x7f) | 0x80;
    }
    this.#bytes[this.#length++] = value;
  }
}
