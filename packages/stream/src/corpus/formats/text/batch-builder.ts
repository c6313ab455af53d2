import { OffsetList } from "@pairmill/core/internal";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { StreamBatch } from "../../documents/reader.ts";
import { sequenceLength } from "./bad-bytes.ts";
import { ADD_ENDS } from "./document-ends.ts";
import { lineEnd, lineStart } from "./lines.ts";
import type { Piece } from "./pieces.ts";
import { findSeparators } from "./separators.ts";

const REPLACEMENT = Buffer.from("\uFFFD");

/** Turns pieces of raw text into batches. Each batch takes over the memory of the one before. */
export class BatchBuilder {
  readonly #ends = new OffsetList();
  readonly #separators = new OffsetList();
  #memory: Uint8Array = new Uint8Array(0);

  /**
   * `bad` lists the piece's bad bytes. A document's place is the offset of its first byte from
   * `textStart`, before anything is dropped or repaired.
   */
  build(
    piece: Piece,
    bad: number[],
    textStart: number,
    settings: ReadSettings,
    needs: ReadNeeds,
  ): StreamBatch {
    const ends = this.#ends;
    const raw = piece.bytes;
    const skips = settings.onError === "skip";
    const separator = settings.separator === null ? null : Buffer.from(settings.separator);
    const addEnds = ADD_ENDS[settings.documents];
    // Most text needs no change, and is passed on where it lies.
    const copy = separator || bad.length > 0 ? this.#startCopy(raw, skips ? [] : bad) : null;
    const places: number[] = [];
    const skippedAt: number[] = [];

    const addDocuments = (from: number, to: number): void => {
      if (from === to) return;
      const first = ends.length;
      addEnds(raw, from, to, ends, from === 0 && piece.continues);
      if (!copy && !needs.places) return;
      for (let index = first, start = from; index < ends.length; index++) {
        const end = ends.items[index];
        if (needs.places) places.push(piece.start - textStart + start);
        if (copy) ends.items[index] = copy.keep(start, end);
        start = end;
      }
    };
    const addBetweenSeparators = (from: number, to: number): void => {
      let start = from;
      if (separator) {
        for (const at of findSeparators(separator, raw, from, to, this.#separators)) {
          addDocuments(start, at);
          start = at + separator.length;
        }
      }
      addDocuments(start, to);
    };

    ends.length = 0;
    let from = 0;
    for (const at of skips ? bad : []) {
      if (at < from) continue;
      addBetweenSeparators(from, lineStart(raw, at));
      skippedAt.push(copy?.length ?? 0);
      from = lineEnd(raw, at);
    }
    addBetweenSeparators(from, raw.length);
    return {
      bytes: copy ? this.#memory.subarray(0, copy.length) : raw,
      ends: ends.view(),
      open: piece.open,
      skippedAt,
      repairedAt: copy?.repairedAt ?? [],
      places: needs.places ? Float64Array.from(places) : undefined,
      records: wantsRecords(needs) ? Array.from({ length: ends.length }, () => ({})) : undefined,
    };
  }

  #startCopy(raw: Buffer, toMend: number[]): MendingCopy {
    const room = raw.length + (REPLACEMENT.length - 1) * toMend.length;
    if (this.#memory.length < room) this.#memory = new Uint8Array(room + (room >>> 2));
    return new MendingCopy(raw, toMend, this.#memory);
  }
}

/**
 * Keeps parts of a text, in order, with U+FFFD for bad bytes. The text is first put at the far end
 * of the memory and then moved forward, since `copyWithin` needs no view to be made for each part.
 */
class MendingCopy {
  length = 0;
  readonly repairedAt: number[] = [];
  readonly #shift: number;
  #nextBad = 0;
  #mendedLineEnd = 0;
  readonly #raw: Buffer;
  readonly #bad: number[];
  readonly #memory: Uint8Array;

  constructor(raw: Buffer, bad: number[], memory: Uint8Array) {
    this.#raw = raw;
    this.#bad = bad;
    this.#memory = memory;
    this.#shift = memory.length - raw.length;
    memory.set(raw, this.#shift);
  }

  /** Adds `raw[from, to)`, and returns the length so far. */
  keep(from: number, to: number): number {
    const raw = this.#raw;
    const bad = this.#bad;
    let start = from;
    while (this.#nextBad < bad.length && bad[this.#nextBad] < to) {
      const at = bad[this.#nextBad++];
      this.#move(start, at);
      if (at >= this.#mendedLineEnd) {
        this.repairedAt.push(this.length);
        this.#mendedLineEnd = lineEnd(raw, at);
      }
      this.#memory.set(REPLACEMENT, this.length);
      this.length += REPLACEMENT.length;
      start = at + sequenceLength(raw, at);
    }
    this.#move(start, to);
    return this.length;
  }

  #move(from: number, to: number): void {
    this.#memory.copyWithin(this.length, this.#shift + from, this.#shift + to);
    this.length += to - from;
  }
}
