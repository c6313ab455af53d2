import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Reader, StreamBatch } from "../../documents/reader.ts";
import { LineCounter } from "../line-counter.ts";
import { RecordBatches } from "../record-batches.ts";
import { learnFromStart, openRecordText, recordLimit, stretchesOf } from "../record-text.ts";
import { parseOrSkip, textFieldOf } from "./json-fields.ts";
import { addJsonRecord } from "./json-record.ts";
import { JsonValues } from "./json-values.ts";

/** An array of records, or records one after another in any layout. A place is a byte offset. */
export const reader: Reader = {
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

  const lines = new LineCounter(location);
  // A whole list is often written on one line.
  const describe = (place: number): string =>
    `${lines.describe(place)}, byte ${formatCount(place)}`;
  const batches = new RecordBatches(settings, needs, describe);
  const reading = { batches, field: found ?? [settings.field ?? "text"], encoding, toRecord };
  const values = new JsonValues();
  for await (const stretch of lines.follow(stretchesOf(text.rest(), 0, needs, describe))) {
    const { bytes, start, isLast } = stretch;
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
    yield batches.take();
  }
}

/** A list of strings is a list of documents. */
function toRecord(value: unknown): unknown {
  return typeof value === "string" ? { text: value } : value;
}
