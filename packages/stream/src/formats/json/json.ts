import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { scanLines } from "../../kernel/find-byte.ts";
import type { ReadNeeds } from "../../read/corpus-batch.ts";
import { corruptFile } from "../../read/corrupt-file.ts";
import type { ReadSettings } from "../../read/options.ts";
import { surveyStream } from "../../read/survey-stream.ts";
import { showLocation } from "../../storage/location.ts";
import type { ByteStream, Reader, StreamBatch } from "../format.ts";
import { RecordBatches, recordTooLong } from "../record-batches.ts";
import { learnFromStart, openRecordText, recordLimit, stretchesOf } from "../record-text.ts";
import { parseOrSkip, textFieldOf } from "./json-fields.ts";
import { addJsonRecord } from "./json-record.ts";
import { JsonValues } from "./json-values.ts";

/** An array of records, or records one after another in any layout. A place is a byte offset. */
export const reader: Reader = {
  survey: (file, _head, settings) => surveyStream(file, settings),
  readStream,
};

async function* readStream(
  stream: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const { location } = stream;
  const { text, encoding } = openRecordText(stream, settings);
  const found = await learnFromStart(text, recordLimit(needs), (sample, isWhole, isEnough) => {
    const values = new JsonValues();
    const bounds = [...values.in(sample, isWhole)];
    const records = bounds.map(([from, to]) => toRecord(parseOrSkip(sample.subarray(from, to))));
    if (values.problem) records.push(undefined);
    return textFieldOf(records, settings.field, location, isEnough);
  });
  if (found) stream.findings.addField(found, location);

  let line = 1;
  let current: { bytes: Uint8Array; start: number } = { bytes: new Uint8Array(0), start: 0 };
  const at = (number: number, place: number): string =>
    `${showLocation(location)}, line ${formatCount(number)}, byte ${formatCount(place)}`;
  const describe = (place: number): string =>
    at(line + scanLines(current.bytes, 0, place - current.start), place);
  const batches = new RecordBatches(settings, needs, describe);
  const reading = { batches, field: found ?? [settings.field ?? "text"], encoding, toRecord };
  const values = new JsonValues();
  const tooLong = (place: number): Error => recordTooLong(at(line, place), needs);
  for await (const stretch of stretchesOf(text.rest(), 0, needs, tooLong)) {
    const { bytes, start, isLast } = stretch;
    current = stretch;
    for (const [from, to] of values.in(bytes, isLast)) {
      addJsonRecord(bytes.subarray(from, to), start + from, reading);
    }
    stretch.used = values.used;
    if (values.problem) {
      const message = `${describe(start + values.used)}: not valid JSON (${values.problem})`;
      throw new PairmillError("INVALID_RECORD", message, {
        hint: "fix the file, or check --format; the records after this cannot be told apart",
      });
    }
    if (isLast && (values.used < bytes.length || !values.isAtTop)) {
      throw corruptFile(describe(start + values.used), "the file ends inside a record or list");
    }
    line += scanLines(bytes, 0, stretch.used);
    yield batches.take();
  }
}

/** A list of strings is a list of documents. */
function toRecord(value: unknown): unknown {
  return typeof value === "string" ? { text: value } : value;
}
