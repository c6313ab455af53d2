import { OffsetList } from "../number-list.ts";
import type { Batch } from "./batch.ts";

/** For each byte of an edited text, the range of its original document that it came from. */
export interface Origins {
  starts: Uint32Array;
  ends: Uint32Array;
  /**
   * `exact` follows `tokenizers`. Under `covering`, a prefix space has no width, and a normalized
   * character spans all those that it was made of.
   */
  style: "exact" | "covering";
}

/** A batch that keeps track of its origins, if it has them. */
export interface TrackedBatch extends Batch {
  origins?: Origins;
}

/** A loop copies up to this many bytes faster than `set` does. */
const SHORT_COPY_BYTES = 48;

/**
 * Makes an edited copy of a batch, from left to right; positions are those of the original. Bytes
 * are copied in bulk between edits, and not at all if there is no edit.
 */
export class BatchEditor {
  source: Uint8Array = new Uint8Array(0);
  origins: Origins | undefined;
  #isEdited = false;
  /** How much of the source has been copied or replaced. */
  #consumed = 0;
  #bytes = new Uint8Array(0);
  #length = 0;
  readonly #ends = new OffsetList();
  readonly #originStarts = new OffsetList();
  readonly #originEnds = new OffsetList();

  /** Starts on a batch. The buffers of the last result are used again. */
  open(batch: TrackedBatch): void {
    this.source = batch.bytes;
    this.origins = batch.origins;
    this.#isEdited = false;
    this.#consumed = this.#length = this.#ends.length = 0;
    this.#originStarts.length = this.#originEnds.length = 0;
  }

  /** Replaces `[start, end)`. The replacement takes the origin of `[from, to)`. */
  replace(start: number, end: number, replacement?: Uint8Array, from = start, to = end): void {
    this.#keepUpTo(start);
    this.#consumed = end;
    this.#isEdited = true;
    if (!replacement) return;
    this.#append(replacement, 0, replacement.length);
    if (!this.origins) return;
    const { starts, ends } = this.origins;
    for (let i = 0; i < replacement.length; i++) {
      this.#originStarts.push(starts[from]);
      this.#originEnds.push(to > from ? ends[to - 1] : starts[from]);
    }
  }

  endDocument(position: number): void {
    this.#ends.push(this.#length + position - this.#consumed);
  }

  /** The edited batch. Its `bytes` are the source itself if nothing was replaced. */
  close(): TrackedBatch {
    const ends = this.#ends.view();
    if (!this.#isEdited) return { bytes: this.source, ends, origins: this.origins };
    this.#keepUpTo(this.source.length);
    const origins = this.origins && {
      starts: this.#originStarts.view(),
      ends: this.#originEnds.view(),
      style: this.origins.style,
    };
    return { bytes: this.#bytes.subarray(0, this.#length), ends, origins };
  }

  #keepUpTo(end: number): void {
    this.#append(this.source, this.#consumed, end);
    if (!this.origins) return;
    this.#originStarts.append(this.origins.starts.subarray(this.#consumed, end));
    this.#originEnds.append(this.origins.ends.subarray(this.#consumed, end));
  }

  #append(text: Uint8Array, from: number, to: number): void {
    let at = this.#length;
    this.#length += to - from;
    if (this.#length > this.#bytes.length) {
      const grown = new Uint8Array(
        Math.max(this.#length, this.source.length, this.#bytes.length * 2),
      );
      grown.set(this.#bytes.subarray(0, at));
      this.#bytes = grown;
    }
    const bytes = this.#bytes;
    if (to - from > SHORT_COPY_BYTES) bytes.set(text.subarray(from, to), at);
    else while (from < to) bytes[at++] = text[from++];
  }
}
