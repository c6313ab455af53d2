import { bytesBetween } from "../../bytes/stored-bytes.ts";
import type { TableFile } from "./table-file.ts";

/** Enough to hide the latency of a remote store. */
const MAX_AHEAD_BYTES = 4 * 1024 * 1024;
const MAX_SPARE_BYTES = 8 * 1024 * 1024;
const MAX_SPARES = 2;

/** Memory that finished reads have left, as fresh pages cost more to touch than to fill. */
const spares: Buffer[] = [];

/** Memory that is used again and again. */
export class Scratch {
  #memory: Buffer | undefined;

  /** What it gave before is overwritten. */
  take(length: number): Buffer {
    this.#memory ??= spares.pop();
    if (!this.#memory || this.#memory.length < length) {
      this.#memory = Buffer.allocUnsafeSlow(Math.ceil(1.125 * length));
    }
    return this.#memory.subarray(0, length);
  }

  release(): void {
    const memory = this.#memory;
    if (memory && memory.length <= MAX_SPARE_BYTES && spares.length < MAX_SPARES) {
      spares.push(memory);
    }
    this.#memory = undefined;
  }
}

/** Serves nearby reads of a file from one buffer. A result is valid until the next read. */
export class FileWindow {
  readonly #scratch = new Scratch();
  #held: Buffer = Buffer.alloc(0);
  #start = 0;
  readonly #file: TableFile;

  constructor(file: TableFile) {
    this.#file = file;
  }

  /** `[start, end)`. If the file must be asked, it is asked for more, towards `likelyEnd`. */
  async read(start: number, end: number, likelyEnd: number = end): Promise<Buffer> {
    const { size } = this.#file;
    if (!(start >= 0 && start <= end && end <= size)) throw new Error("it points past its end");
    if (start < this.#start || end > this.#start + this.#held.length) {
      const last = Math.max(end, Math.min(Math.ceil(likelyEnd), start + MAX_AHEAD_BYTES, size));
      const kept = this.#held.subarray(
        start < this.#start ? this.#held.length : start - this.#start,
      );
      const next = this.#scratch.take(last - start);
      let length = kept.copy(next);
      for await (const chunk of bytesBetween(this.#file, start + length, last)) {
        next.set(chunk, length);
        length += chunk.length;
      }
      [this.#held, this.#start] = [next, start];
    }
    return this.#held.subarray(start - this.#start, end - this.#start);
  }

  release(): void {
    this.#scratch.release();
    this.#held = Buffer.alloc(0);
  }
}
