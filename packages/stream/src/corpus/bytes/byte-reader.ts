import { ByteWindow } from "./byte-window.ts";

/** Lets a stream of chunks be looked ahead in, and taken in parts. Its owner must `close` it. */
export class ByteReader {
  readonly #source: AsyncIterator<Uint8Array>;
  /** Read from the source and not yet taken: the rest of a chunk, or the end of `joined`. */
  #held: Uint8Array = new Uint8Array(0);
  readonly #joined = new ByteWindow();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#source = chunks[Symbol.asyncIterator]();
  }

  /** The next `length` bytes, or fewer at the end. Valid until the next call. */
  async peek(length: number): Promise<Buffer> {
    if (this.#held.length === 0) await this.#refill();
    if (this.#held.length < length) {
      // The source may reuse a chunk's memory as soon as it is asked for another.
      this.#joined.moveTo(0);
      this.#joined.append(this.#held);
      while (this.#joined.end < length && (await this.#refill())) this.#joined.append(this.#held);
      this.#held = this.#joined.bytes;
    }
    const { buffer, byteOffset } = this.#held;
    return Buffer.from(buffer, byteOffset, Math.min(length, this.#held.length));
  }

  /** Passes over bytes that were peeked at. */
  drop(length: number): void {
    this.#held = this.#held.subarray(length);
  }

  /** At most `length` bytes, and none only at the end. Valid until the next call. */
  async take(length: number = Number.POSITIVE_INFINITY): Promise<Uint8Array> {
    if (this.#held.length === 0) await this.#refill();
    const part = this.#held.subarray(0, length);
    this.drop(part.length);
    return part;
  }

  async *rest(): AsyncGenerator<Uint8Array> {
    for (let part = await this.take(); part.length > 0; part = await this.take()) yield part;
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }

  async #refill(): Promise<boolean> {
    for (let next = await this.#source.next(); !next.done; next = await this.#source.next()) {
      this.#held = next.value;
      if (this.#held.length > 0) return true;
    }
    return false;
  }
}

/** A copy of a short stream. It is read to its end, where a checksum may be verified. */
export async function wholeOf(chunks: AsyncIterable<Uint8Array>, size: number): Promise<Buffer> {
  const source = new ByteReader(chunks);
  try {
    return Buffer.from(await source.peek(size + 1));
  } finally {
    await source.close();
  }
}
