import type { Batch, WordSettings } from "@pairmill/core/internal";
import { splitBatch } from "@pairmill/stream/internal";
import { FOLDS } from "./folds.ts";

/** Contiguous text, buffered until its length is known and it can be cut into equal slices. */
export class Excerpt {
  bytes = 0;
  #chunks: Uint8Array[] = [];
  #ends: number[] = [];
  #start: Pick<Batch, "continues" | "areLines"> = {};

  add({ bytes, ends, continues, areLines }: Batch): void {
    if (this.bytes === 0) this.#start = { continues, areLines };
    // The two halves of a document are one again.
    else if (continues && ends.length > 0) this.#ends.pop();
    this.#chunks.push(new Uint8Array(bytes));
    for (const end of ends) this.#ends.push(this.bytes + end);
    this.bytes += bytes.length;
  }

  /** Empties the buffer into one slice for each fold. */
  takeSlices(settings: WordSettings): Batch[] {
    const [bytes, ends] = [Buffer.concat(this.#chunks), Uint32Array.from(this.#ends)];
    const whole = { ...this.#start, bytes, ends };
    [this.bytes, this.#chunks, this.#ends] = [0, [], []];
    return splitBatch(whole, FOLDS, settings);
  }
}
