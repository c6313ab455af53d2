import { PairmillError } from "@pairmill/core";
import { formatBytes, MAX_BATCH_BYTES, OffsetList } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { isObject } from "../documents/record-values.ts";
import type { InputFile } from "../files/input-file.ts";
import type { Notice } from "../files/notice.ts";

export type Fields = Record<string, unknown>;

/** Whole documents of one file, in columns. Their text stays bytes until a step asks for it. */
export interface Documents {
  file: InputFile;
  bytes: Buffer;
  ends: Uint32Array;
  /** Empty if nobody asked for places. */
  places: ArrayLike<number>;
  /** Tells apart the documents that steps made of one. Missing is 0, for a document as it was read. */
  parts: ArrayLike<number>;
  records: Fields[] | undefined;
}

/** A step at work: it puts what becomes of the documents into `out`, in order. */
export type Apply = (documents: Documents, out: Output) => void | Promise<void>;

export const startOf = ({ ends }: Documents, index: number): number =>
  index > 0 ? ends[index - 1] : 0;

export function textOf(documents: Documents, index: number): string {
  return documents.bytes.toString("utf8", startOf(documents, index), documents.ends[index]);
}

/** The value of a dotted name. A key may itself hold a dot. */
export function fieldOf(record: unknown, name: string): unknown {
  if (!isObject(record)) return undefined;
  if (Object.hasOwn(record, name)) {
    const value = record[name];
    return value instanceof Uint8Array ? Buffer.from(value).toString() : value;
  }
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    const key = name.slice(0, dot);
    const value = Object.hasOwn(record, key)
      ? fieldOf(record[key], name.slice(dot + 1))
      : undefined;
    if (value !== undefined) return value;
  }
  // As for the text field: files of one corpus may differ in the case of their headers.
  const lower = name.toLowerCase();
  for (const key in record) {
    if (key.length === name.length && key.toLowerCase() === lower) return fieldOf(record, key);
  }
  return undefined;
}

export function keepIf(test: (documents: Documents, index: number) => boolean): Apply {
  return (documents, out) => {
    for (let index = 0; index < documents.ends.length; index++) {
      if (test(documents, index)) out.keep(index);
    }
  };
}

/** Gathers what a step makes of a batch. The result is valid until the next `fill`. */
export class Output {
  /** How many documents of the last batch gave nothing. */
  dropped = 0;
  /** What the step has to tell the user of that batch. */
  notes: Notice[] = [];
  #from!: Documents;
  #memory: Buffer = Buffer.alloc(0);
  #length = 0;
  readonly #ends = new OffsetList();
  #places: number[] = [];
  #parts: number[] = [];
  #records: Fields[] = [];
  #lastIndex = -1;
  /** Kept bytes that are yet to be copied, so that neighbours go in one move. */
  #pendingStart = 0;
  #pendingEnd = 0;

  async fill(from: Documents, apply: Apply): Promise<Documents> {
    this.#from = from;
    this.#length = this.#ends.length = this.#pendingStart = this.#pendingEnd = 0;
    [this.#places, this.#parts, this.#records] = [[], [], []];
    this.#lastIndex = -1;
    this.dropped = from.ends.length;
    this.notes = [];
    await apply(from, this);
    this.#copyPending();
    return {
      file: from.file,
      bytes: this.#memory.subarray(0, this.#length),
      ends: this.#ends.view(),
      places: this.#places,
      parts: this.#parts,
      records: from.records && this.#records,
    };
  }

  keep(index: number): void {
    this.keepBytes(index, startOf(this.#from, index), this.#from.ends[index]);
  }

  /** Some of a document's bytes, as its `nth` part if it has several. */
  keepBytes(index: number, start: number, end: number, nth = 0): void {
    if (start === end) return;
    if (start !== this.#pendingEnd) {
      this.#copyPending();
      this.#pendingStart = start;
    }
    this.#pendingEnd = end;
    this.#finish(index, this.#length + end - this.#pendingStart, nth, undefined);
  }

  /** New text in a document's place. Empty text is no document. */
  put(index: number, text: string, nth = 0, fields?: Fields): void {
    if (text === "") return;
    this.#copyPending();
    this.#reserve(text.length < 2 ** 16 ? 3 * text.length : Buffer.byteLength(text));
    this.#length += this.#memory.write(text, this.#length);
    this.#finish(index, this.#length, nth, fields);
  }

  #finish(index: number, end: number, nth: number, fields: Fields | undefined): void {
    const { places, parts, records } = this.#from;
    if (index !== this.#lastIndex) this.dropped--;
    this.#lastIndex = index;
    this.#ends.push(end);
    if (places.length > 0) {
      const part = parts.length > 0 ? parts[index] : 0;
      this.#places.push(places[index]);
      this.#parts.push(nth === 0 ? part : (Math.imul(part + 1, 0x9e3779b1) + nth) | 0);
    }
    if (records) this.#records.push(fields ?? records[index]);
  }

  #copyPending(): void {
    if (this.#pendingStart === this.#pendingEnd) return;
    this.#reserve(this.#pendingEnd - this.#pendingStart);
    const { bytes } = this.#from;
    this.#length += bytes.copy(this.#memory, this.#length, this.#pendingStart, this.#pendingEnd);
    this.#pendingStart = this.#pendingEnd;
  }

  #reserve(room: number): void {
    const needed = this.#length + room;
    if (needed <= this.#memory.length) return;
    if (needed > MAX_BATCH_BYTES) {
      const problem = `one batch of documents grew past ${formatBytes(MAX_BATCH_BYTES)}`;
      throw new PairmillError(
        "LIMIT_EXCEEDED",
        `${showLocation(this.#from.file.location)}: ${problem}`,
        { hint: "to repeat text, give it a weight in a mix" },
      );
    }
    const memory = Buffer.allocUnsafeSlow(Math.ceil(1.5 * needed));
    this.#memory.copy(memory, 0, 0, this.#length);
    this.#memory = memory;
  }
}
