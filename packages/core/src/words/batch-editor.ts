import { OffsetList } from "../number-list.ts";
import type { Batch } from "./batch.ts";

/**
 * Makes an edited copy of a batch, from left to right; positions are those of the original. Bytes
 * are copied in bulk between edits, and not at all if there is no edit.
 */
export class BatchEditor {
  #source: Uint8Array = new Uint8Array(0);
  /** How much of the source has been copied or replaced; 0 until the first edit. */
  #consumed = 0;
  #bytes = new Uint8Array(0);
  #length = 0;
  readonly #ends = new OffsetList();

  /** Starts on a batch. The buffers of the last result are used again. */
  open(batch: Batch): void {
    this.#source = batch.bytes;
    this.#consumed = 0;
    this.#length = 0;
    this.#ends.length = 0;
  }

  /** Replaces `[start, end)`, which is not empty. */
  replace(start: number, end: number, replacement?: Uint8Array): void {
    this.append(this.#source.subarray(this.#consumed, start));
    if (replacement) this.append(replacement);
    this.#consumed = end;
  }

  endDocument(position: number): void {
    this.#ends.push(this.#length + position - this.#consumed);
  }

  /** The edited batch, or undefined if nothing was replaced. */
  close(): Batch | undefined {
    if (this.#consumed === 0) return undefined;
    this.append(this.#source.subarray(this.#consumed));
    return { bytes: this.#bytes.subarray(0, this.#length), ends: this.#ends.view() };
  }

  /** Adds to the last replacement. */
  append(piece: Uint8Array): void {
    const end = this.#length + piece.length;
    if (end > this.#bytes.length) {
      const grown = new Uint8Array(Math.max(end, this.#source.length, this.#bytes.length * 2));
      grown.set(this.#bytes.subarray(0, this.#length));
      this.#bytes = grown;
    }
    this.#bytes.set(piece, this.#length);
    this.#length = end;
  }
}
