import { isUtf8 } from "node:buffer";
import { type ErrorCode, PairmillError } from "@pairmill/core";
import { formatBytes, OffsetList } from "@pairmill/core/internal";
import { bufferOf } from "../../storage/buffer-of.ts";
import { DAMAGE_HINT } from "../bytes/corrupt-file.ts";
import { type ReadNeeds, wantsRecords } from "../documents/corpus-batch.ts";
import { fieldSeparatorOf, type ReadSettings } from "../documents/options.ts";
import type { StreamBatch } from "../documents/reader.ts";
import { kindOf } from "../documents/record-values.ts";
import { bufferHint } from "../documents/room.ts";

/** So that a run of tiny or dropped records still comes in batches of a bounded size. */
export const MIN_RECORD_BYTES = 16;

/** JSON.parse and CSV cells need strings, and V8's longest is a little over this. */
const MAX_RECORD_BYTES = 500_000_000;

export function recordLimit({ bufferBytes }: ReadNeeds): number {
  return Math.min(bufferBytes, MAX_RECORD_BYTES);
}

/** A fault in one record. The reader that catches it names the place, by line or by row. */
export class RecordError extends PairmillError {
  constructor(
    readonly place: number,
    code: ErrorCode,
    problem: string,
    hint: string,
  ) {
    super(code, problem, { hint });
  }

  at(placeName: string): PairmillError {
    const { code, message, hint, heldBytes } = this;
    return Object.assign(new PairmillError(code, `${placeName}: ${message}`, { hint }), {
      heldBytes,
    });
  }
}

/**
 * Turns records into batches: `add` each one, and `take` when it `isFull` and at the end. It applies
 * `onError` for all record formats. A batch is valid until the next `add`.
 */
export class RecordBatches {
  #memory: Buffer = Buffer.alloc(0);
  #length = 0;
  readonly #ends = new OffsetList();
  #places: number[] = [];
  #records: Record<string, unknown>[] = [];
  #skippedAt: number[] = [];
  #repairedAt: number[] = [];
  readonly #settings: ReadSettings;
  readonly #needs: ReadNeeds;

  constructor(settings: ReadSettings, needs: ReadNeeds) {
    this.#settings = settings;
    this.#needs = needs;
  }

  get wantsAllFields(): boolean {
    return this.#needs.fields === "all";
  }

  get isFull(): boolean {
    const count = this.#ends.length + this.#skippedAt.length;
    return Math.max(this.#length, count * MIN_RECORD_BYTES) >= this.#needs.chunkBytes;
  }

  /**
   * Text is a string, or bytes, which are checked. Null, missing and empty text is skipped, and
   * any other value makes a bad record. `wasRepaired` counts a repair that the caller made.
   */
  add(text: unknown, place: number, record?: Record<string, unknown>, wasRepaired = false): void {
    if (isVacant(text)) this.skip();
    else if (!isText(text)) this.reject(place, `the text is ${kindOf(text)}, not a string`);
    else if (isValid(text)) this.#append(text, place, record, wasRepaired);
    // JSON can spell half a surrogate pair, so that is no bad record.
    else if (typeof text === "string" || this.acceptsBadBytes(place)) {
      this.#append(repaired(text), place, record, true);
    }
  }

  /** As `add`, for a record whose text is in several values. */
  addJoined(
    values: unknown[],
    place: number,
    record?: Record<string, unknown>,
    wasRepaired = false,
  ): void {
    const parts = values.filter((value) => !isVacant(value));
    if (parts.length < 2) this.add(parts[0], place, record, wasRepaired);
    else if (!parts.every(isText))
      this.add(
        parts.find((part) => !isText(part)),
        place,
      );
    else {
      const invalid = parts.filter((part) => !isValid(part));
      if (invalid.some((part) => typeof part !== "string") && !this.acceptsBadBytes(place)) return;
      const text = parts.map(repaired).join(fieldSeparatorOf(this.#settings));
      this.#append(text, place, record, wasRepaired || invalid.length > 0);
    }
  }

  /**
   * Adds valid texts that lie end to end, and come with no records. `bounds` has two numbers for
   * each: its end, and its place counted from `firstPlace`.
   */
  addAll(texts: Uint8Array, bounds: Uint32Array, firstPlace: number): void {
    const length = this.#length;
    const ends = this.#ends;
    const needs = this.#needs;
    this.#reserve(texts.length);
    this.#memory.set(texts, length);
    this.#length += texts.length;
    for (let at = 0, start = 0; at < bounds.length; start = bounds[at], at += 2) {
      if (bounds[at] === start) this.#skippedAt.push(length + start);
      else {
        ends.push(length + bounds[at]);
        if (needs.places) this.#places.push(firstPlace + bounds[at + 1]);
      }
    }
  }

  /** Drops a record, and counts it. */
  skip(): void {
    this.#skippedAt.push(this.#length);
  }

  /** A record that cannot be repaired: the run fails, unless `onError` lets it be skipped. */
  reject(place: number, problem: string, hint = "fix the record"): void {
    if (this.#settings.onError === "fail") {
      const ways = `${hint}, or pass \`onError: "skip"\` to drop bad records`;
      throw new RecordError(place, "INVALID_RECORD", problem, ways);
    }
    this.skip();
  }

  /** Whether a record with bad bytes is to be repaired. If not, it is skipped, or the run fails. */
  acceptsBadBytes(place: number, encoding?: string): boolean {
    if (this.#settings.onError === "replace") return true;
    if (this.#settings.onError === "fail") {
      const problem = `some bytes are not valid ${(encoding ?? "utf-8").toUpperCase()}`;
      const first = encoding ? "pass the file's `encoding`, such as windows-1252; or" : "pass";
      const ways = `${first} \`onError: "skip"\` to drop bad records, or \`onError: "replace"\` to put U+FFFD for bad bytes`;
      throw new RecordError(place, "INVALID_TEXT", problem, ways);
    }
    this.skip();
    return false;
  }

  take(): StreamBatch {
    const needs = this.#needs;
    const skippedAt = this.#skippedAt;
    const repairedAt = this.#repairedAt;
    const batch = {
      bytes: this.#memory.subarray(0, this.#length),
      ends: this.#ends.view(),
      open: false,
      skippedAt,
      repairedAt,
      places: needs.places ? Float64Array.from(this.#places) : undefined,
      records: wantsRecords(needs) ? this.#records : undefined,
    };
    this.#length = this.#ends.length = 0;
    [this.#places, this.#records, this.#skippedAt, this.#repairedAt] = [[], [], [], []];
    return batch;
  }

  #append(
    text: string | Uint8Array,
    place: number,
    record: Record<string, unknown> | undefined,
    wasRepaired: boolean,
  ): void {
    const isString = typeof text === "string";
    // A UTF-16 unit takes at most three bytes, so most strings need not be measured.
    const isShort = isString && 3 * text.length <= this.#needs.chunkBytes;
    const room = isShort ? 3 * text.length : Buffer.byteLength(text);
    if (room > this.#needs.bufferBytes) throw recordTooLong(place, this.#needs);
    this.#reserve(room);
    if (wasRepaired) this.#repairedAt.push(this.#length);
    if (!isString) this.#memory.set(text, this.#length);
    this.#length += isString ? this.#memory.write(text, this.#length) : text.length;
    this.#ends.push(this.#length);
    if (this.#needs.places) this.#places.push(place);
    if (wantsRecords(this.#needs)) this.#records.push(record ?? {});
  }

  #reserve(room: number): void {
    const needed = this.#length + room;
    if (needed <= this.#memory.length) return;
    const memory = Buffer.allocUnsafeSlow(needed + Math.min(needed, this.#needs.chunkBytes));
    this.#memory.copy(memory, 0, 0, this.#length);
    this.#memory = memory;
  }
}

function isText(value: unknown): value is string | Uint8Array {
  return typeof value === "string" || value instanceof Uint8Array;
}

function isVacant(value: unknown): boolean {
  return value === null || value === undefined || (isText(value) && value.length === 0);
}

function isValid(text: string | Uint8Array): boolean {
  return typeof text === "string" ? text.isWellFormed() : isUtf8(text);
}

/** With U+FFFD for what is not valid. */
function repaired(text: string | Uint8Array): string {
  return typeof text === "string" ? text.toWellFormed() : bufferOf(text).toString();
}

export function recordTooLong(place: number, needs: ReadNeeds): RecordError {
  const problem = `the record is larger than the limit of ${formatBytes(recordLimit(needs))}`;
  const way = "check the file's `format`; if it is right, divide the record";
  const { hint, heldBytes } = bufferHint(needs, way, MAX_RECORD_BYTES);
  return Object.assign(new RecordError(place, "LIMIT_EXCEEDED", problem, hint), { heldBytes });
}

export function cutShort(place: number, inside: string): RecordError {
  return new RecordError(place, "CORRUPT_FILE", `the file ends inside ${inside}`, DAMAGE_HINT);
}
