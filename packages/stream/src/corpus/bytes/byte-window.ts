/** The bytes `[start, end)` of a stream that is read front to back. */
export class ByteWindow {
  start = 0;
  bytes: Buffer = Buffer.alloc(0);
  #memory: Buffer = this.bytes;

  get end(): number {
    return this.start + this.bytes.length;
  }

  get capacity(): number {
    return this.#memory.length;
  }

  /** Empties it, and keeps its memory. */
  moveTo(start: number): void {
    this.start = start;
    this.bytes = this.#memory.subarray(0, 0);
  }

  append(chunk: Uint8Array): void {
    const length = this.bytes.length + chunk.length;
    if (length > this.#memory.length) {
      this.#memory = Buffer.allocUnsafeSlow(2 * length);
      this.#memory.set(this.bytes);
    }
    this.#memory.set(chunk, this.bytes.length);
    this.bytes = this.#memory.subarray(0, length);
  }

  dropFirst(count: number): void {
    this.#memory.copyWithin(0, count, this.bytes.length);
    this.bytes = this.#memory.subarray(0, this.bytes.length - count);
    this.start += count;
  }
}
