import { isUtf8 } from "node:buffer";
import { messageOf } from "@pairmill/core/internal";
import { isObject, kindOf, valueAt } from "../../documents/record-values.ts";
import type { RecordBatches } from "../record-batches.ts";

/** How the records of one file are read. */
export interface JsonReading {
  batches: RecordBatches;
  field: string[];
  encoding: string;
  /** Makes a record of a parsed value. */
  toRecord?(value: unknown): unknown;
}

/** The text of each wholly wanted record that may hold an integer which JSON.parse has rounded. */
export const originalJson: WeakMap<object, string> = new WeakMap();

/** Adds one record by way of JSON.parse, which has the last word on what is valid. */
export function addJsonRecord(bytes: Buffer, place: number, reading: JsonReading): void {
  const { batches, field, encoding, toRecord } = reading;
  const hasBadBytes = !isUtf8(bytes);
  if (hasBadBytes && !batches.acceptsBadBytes(place, encoding)) return;
  const json = bytes.toString();
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    // The message quotes the record, which may hold anything.
    const reason = messageOf(error).replace(/\p{Cc}/gu, " ");
    batches.reject(place, `not valid JSON (${reason})`, "fix the record or check --format");
    return;
  }
  const record = toRecord ? toRecord(value) : value;
  if (batches.wantsAllFields && record === value && isObject(record) && /\d{16}/.test(json)) {
    originalJson.set(record, json);
  }
  if (isObject(record)) batches.add(valueAt(record, field), place, record, hasBadBytes);
  else batches.reject(place, `the record is ${kindOf(record)}, not an object`);
}
