import { isUtf8 } from "node:buffer";
import { OffsetList } from "@pairmill/core/internal";
import { bufferOf } from "../../../storage/buffer-of.ts";
import { type ReadNeeds, wantsRecords } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { StreamBatch } from "../../documents/reader.ts";
import { ADD_ENDS } from "./document-ends.ts";
import { firstBadByte } from "./invalid-text.ts";
import { badLines } from "./lines.ts";
import type { Piece } from "./pieces.ts";
import { findSeparators } from "./separators.ts";

/** Turns pieces of raw text into batches. Each batch takes over the memory of the one before. */
export class BatchBuilder {
  readonly #ends = new OffsetList();
  readonly #separators = new OffsetList();
  #memory: Uint8Array = new Uint8Array(0);

  /** A document's place is its offset from `textStart`, before anything is dropped or repaired. */
  build(piece: Piece, textStart: number, settings: ReadSettings, needs: ReadNeeds): StreamBatch {
    const ends = this.#ends;
    const raw = piece.bytes;
    const dropped = settings.onError === "skip" ? badLines(raw) : [];
    const separator = settings.separator === null ? null : Buffer.from(settings.separator);
    // Most text loses nothing, and is passed on where it lies.
    const copy = separator || dropped.length > 0 ? this.#copyOf(raw) : null;
    const places: number[] = [];
    const skippedAt: number[] = [];
    let length = 0;

    const addDocuments = (from: number, to: number): void => {
      if (from === to) return;
      const first = ends.length;
      ADD_ENDS[settings.documents](raw, from, to, ends, from === 0 && piece.continues);
      for (
        let index = first, start = from;
        index < ends.length && (copy || needs.places);
        index++
      ) {
        if (needs.places) places.push(piece.start - textStart + start);
        start = ends.items[index];
        ends.items[index] += length - from;
      }
      copy?.copyWithin(length, from, to);
      length += to - from;
    };

    ends.length = 0;
    let from = 0;
    for (const [to, next] of [...dropped, [raw.length, raw.length]]) {
      if (separator) {
        for (const at of findSeparators(separator, raw, from, to, this.#separators)) {
          addDocuments(from, at);
          from = at + separator.length;
        }
      }
      addDocuments(from, to);
      if (next > to) skippedAt.push(length);
      from = next;
    }
    const batch = {
      bytes: copy?.subarray(0, length) ?? raw,
      ends: ends.view(),
      open: piece.open,
      continues: piece.continues,
      areLines: settings.documents === "lines",
      skippedAt,
      repairedAt: [],
      places: needs.places ? Float64Array.from(places) : undefined,
      records: wantsRecords(needs) ? Array.from({ length: ends.length }, () => ({})) : undefined,
    };
    return settings.onError === "replace" && !isUtf8(raw) ? repaired(batch) : batch;
  }

  #copyOf(raw: Buffer): Uint8Array {
    if (this.#memory.length < raw.length) this.#memory = new Uint8Array(1.25 * raw.length);
    this.#memory.set(raw);
    return this.#memory;
  }
}

/** The same documents with U+FFFD in place of bad bytes. */
function repaired(batch: StreamBatch): StreamBatch {
  const parts: Uint8Array[] = [];
  const repairedAt: number[] = [];
  let length = 0;
  const ends = batch.ends.map((end, index) => {
    const text = bufferOf(batch.bytes.subarray(batch.ends[index - 1], end));
    let from = 0;
    for (const [start, next] of badLines(text)) {
      const line = Buffer.from(text.toString("utf8", start, next));
      parts.push(text.subarray(from, start), line);
      repairedAt.push(length + start - from + firstBadByte(text.subarray(start, next)));
      length += start - from + line.length;
      from = next;
    }
    parts.push(text.subarray(from));
    length += text.length - from;
    return length;
  });
  return { ...batch, bytes: Buffer.concat(parts), ends, repairedAt };
}
