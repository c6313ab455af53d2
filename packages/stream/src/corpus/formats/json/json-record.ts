import { isUtf8 } from "node:buffer";
import { messageOf } from "@pairmill/core/internal";
import type { ByteReader } from "../../bytes/byte-reader.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { type FieldPath, wantedFields } from "../../documents/field-path.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream } from "../../documents/reader.ts";
import { isObject, kindOf } from "../../documents/record-values.ts";
import { JSON_LINES_NAME, withoutCompressionSuffix } from "../../files/file-kinds.ts";
import { RecordBatches, recordLimit } from "../record-batches.ts";
import { inferFromStart, openRecordText, wholeIfShort } from "../record-text.ts";
import { textFieldsIn } from "./json-fields.ts";
import { valuesAt } from "./json-texts.ts";
import { mayHoldConstants, parseJson } from "./parse-json.ts";

/** How the records of one file are read. */
export interface JsonReading {
  batches: RecordBatches;
  fields: FieldPath[];
  encoding: string;
  /** Makes a record of a parsed value. */
  toRecord?(value: unknown): unknown;
}

/** The JSON of records with a number that would not be written as it was read. */
export const originalJson: WeakMap<object, string> = new WeakMap();

/** Opens a stream, and chooses its text fields from the records that `recordsIn` finds at its start. */
export async function openJson(
  stream: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
  recordsIn: (sample: Buffer, isWhole: boolean) => unknown[],
): Promise<JsonReading & { text: ByteReader }> {
  const { text, encoding } = openRecordText(stream, settings);
  const { location, findings } = stream;
  const wanted = wantedFields(settings);
  const mayBeSettings =
    settings.format === null &&
    !stream.declared &&
    location !== "-" &&
    !JSON_LINES_NAME.test(withoutCompressionSuffix(location));
  const found = await inferFromStart(text, recordLimit(needs), (sample, isWhole, isEnough) => {
    const records = recordsIn(sample, isWhole);
    const isLoneObject =
      mayBeSettings && isWhole && records.length === 1 && /^\s*\{/.test(sample.toString("latin1"));
    return textFieldsIn({ location, records, isEnough, isLoneObject }, wanted);
  });
  if (found) findings.addFields(found, location);
  // Records with NaN or Infinity were once dropped as bad ones.
  const whole = await wholeIfShort(text);
  if (settings.onError !== "fail" && (!whole || mayHoldConstants(whole.toString()))) {
    findings.revisions.add("python numbers");
  }
  const fields = found ?? (wanted.length > 0 ? wanted : ["text"]).map((name) => [name]);
  return { text, encoding, fields, batches: new RecordBatches(settings, needs) };
}

/** Adds one record by way of `parseJson`, which decides what is valid. */
export function addJsonRecord(bytes: Buffer, place: number, reading: JsonReading): void {
  const { batches, fields, encoding, toRecord } = reading;
  const hasBadBytes = !isUtf8(bytes);
  if (hasBadBytes && !batches.acceptsBadBytes(place, encoding)) return;
  const json = bytes.toString();
  let value: unknown;
  try {
    value = parseJson(json);
  } catch (error) {
    // The message quotes the record, which may hold anything.
    const reason = messageOf(error).replace(/\p{Cc}/gu, " ");
    batches.reject(place, `not valid JSON (${reason})`, "fix the record or check `format`");
    return;
  }
  const record = toRecord ? toRecord(value) : value;
  if (!isObject(record)) {
    batches.reject(place, `the record is ${kindOf(record)}, not an object`);
    return;
  }
  if (batches.wantsAllFields && record === value && /\d{16}|Infinity/.test(json)) {
    originalJson.set(record, json);
  }
  const values = valuesAt(record, fields);
  if (Array.isArray(values)) batches.addJoined(values, place, record, hasBadBytes);
  else batches.reject(place, values.problem, "fix the record or check `field`");
}
