import type { Reader } from "../../documents/reader.ts";
import { cutShort, RecordError } from "../record-batches.ts";
import { type Block, readRecords } from "../record-text.ts";
import { addJsonRecord, openJson } from "./json-record.ts";
import { JsonValues } from "./json-values.ts";
import { parseOrSkip } from "./parse-json.ts";

/** An array of records, or records one after another in any layout. A place is a byte offset. */
export const reader: Reader = {
  async *readStream(stream, settings, needs) {
    const recordsAt = stream.declared?.recordsAt;
    const opened = await openJson(stream, settings, needs, (...sample) =>
      recordsIn(...sample, recordsAt),
    );
    const reading = { ...opened, toRecord };
    const values = new JsonValues(recordsAt);
    function addRecords({ bytes, start, isLast }: Block): number {
      for (const [from, to] of values.in(bytes, isLast)) {
        addJsonRecord(bytes.subarray(from, to), start + from, reading);
      }
      const { used, problem } = values;
      if (problem) {
        const hint = "fix the file, or check `format`; the records after this cannot be told apart";
        throw new RecordError(start + used, "INVALID_RECORD", problem, hint);
      }
      if (!isLast || (used === bytes.length && values.isAtTop)) return used;
      throw cutShort(start + used, "a record or list");
    }
    // A whole list is often written on one line.
    const syntax = { addRecords, showsByte: true };
    yield* readRecords(reading.text, stream.location, reading.batches, needs, syntax);
  },
};

function recordsIn(sample: Buffer, isWhole: boolean, recordsAt?: string): unknown[] {
  const values = new JsonValues(recordsAt);
  const bounds = [...values.in(sample, isWhole)];
  const records = bounds.map(([from, to]) => toRecord(parseOrSkip(sample.subarray(from, to))));
  return values.problem ? [...records, undefined] : records;
}

/** A list of strings is a list of documents. */
function toRecord(value: unknown): unknown {
  return typeof value === "string" ? { text: value } : value;
}
