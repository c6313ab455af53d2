import { isUtf8 } from "node:buffer";
import { messageOf } from "@pairmill/core/internal";
import type { ByteReader } from "../../bytes/byte-reader.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream } from "../../documents/reader.ts";
import { isObject, kindOf, valueAt } from "../../documents/record-values.ts";
import { RecordBatches } from "../record-batches.ts";
import { inferFromStart, openRecordText, recordLimit } from "../record-text.ts";
import { textFieldOf } from "./json-fields.ts";

/** How the records of one file are read. */
export interface JsonReading {
  batches: RecordBatches;
  field: string[];
  encoding: string;
  /** Makes a record of a parsed value. */
  toRecord?(value: unknown): unknown;
}

/** The JSON of records in which JSON.parse may have rounded an integer, to write them unchanged. */
export const originalJson: WeakMap<object, string> = new WeakMap();

/** Opens a stream, and chooses its text field from the records that `recordsIn` finds at its start. */
export async function openJson(
  stream: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
  recordsIn: (sample: Buffer, isWhole: boolean) => unknown[],
): Promise<JsonReading & { text: ByteReader }> {
  const { text, encoding } = openRecordText(stream, settings);
  const found = await inferFromStart(text, recordLimit(needs), (sample, isWhole, isEnough) =>
    textFieldOf(recordsIn(sample, isWhole), settings.field, stream.location, isEnough),
  );
  if (found) stream.findings.addField(found, stream.location);
  const field = found ?? [settings.field ?? "text"];
  return { text, encoding, field, batches: new RecordBatches(settings, needs) };
}

/** Adds one record by way of JSON.parse, which decides what is valid. */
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
    batches.reject(place, `not valid JSON (${reason})`, "fix the record or check `format`");
    return;
  }
  const record = toRecord ? toRecord(value) : value;
  if (batches.wantsAllFields && record === value && isObject(record) && /\d{16}/.test(json)) {
    originalJson.set(record, json);
  }
  if (isObject(record)) batches.add(valueAt(record, field), place, record, hasBadBytes);
  else batches.reject(place, `the record is ${kindOf(record)}, not an object`);
}
