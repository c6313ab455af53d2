import type { Batch, WordSettings } from "@pairmill/core/internal";
import { cutTestFor, sliceBatch, widthOf } from "@pairmill/stream/internal";
import { ROUNDS } from "./rounds.ts";

/** Unbroken text, held until its length is known and it can be cut into equal slices. */
export class Stretch {
  bytes = 0;
  #chunks: Uint8Array[] = [];
  #ends: number[] = [];

  add({ bytes, ends }: Batch): void {
    this.#chunks.push(new Uint8Array(bytes));
    for (const end of ends) this.#ends.push(this.bytes + end);
    this.bytes += bytes.length;
  }

  /** Gives up its text as one slice for each round, cut where words end anyway. */
  takeSlices(settings: WordSettings): Batch[] {
    const [bytes, ends] = [Buffer.concat(this.#chunks), Uint32Array.from(this.#ends)];
    const whole = { bytes, ends, open: false, skippedAt: [], repairedAt: [] };
    [this.bytes, this.#chunks, this.#ends] = [0, [], []];
    const isSafe = cutTestFor(settings);
    const edge = (slice: number): number => Math.floor((widthOf(whole) * slice) / ROUNDS);
    return Array.from({ length: ROUNDS }, (_, slice) =>
      sliceBatch(whole, edge(slice), edge(slice + 1), isSafe),
    );
  }
}
