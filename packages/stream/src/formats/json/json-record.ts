import { isUtf8 } from "node:buffer";
import { messageOf } from "@pairmill/core/internal";
import { kindOf, type RecordBatches } from "../record-batches.ts";
import { isObject, valueAt } from "../text-field.ts";

/** How the records of one file are read. */
export interface JsonReading {
  batches: RecordBatches;
  field: string[];
  encoding: string;
  /** Makes a record of a parsed value. */
  toRecord?(value: unknown): unknown;
}

/** Adds one record by way of JSON.parse, which has the last word on what is valid. */
export function addJsonRecord(bytes: Buffer, place: number, reading: JsonReading): void {
  const { batches, field, encoding, toRecord } = reading;
  const hasBadBytes = !isUtf8(bytes);
  if (hasBadBytes && !batches.acceptsBadBytes(place, encoding)) return;
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch (error) {
    // The message quotes the record, which may hold anything.
    const reason = messageOf(error).replace(/\p{Cc}/gu, " ");
    batches.reject(place, `not valid JSON (${reason})`, "fix the record or check --format");
    return;
  }
  const record = toRecord ? toRecord(value) : value;
  if (isObject(record)) batches.add(valueAt(record, field), place, record, hasBadBytes);
  else batches.reject(place, `the record is ${kindOf(record)}, not an object`);
}
