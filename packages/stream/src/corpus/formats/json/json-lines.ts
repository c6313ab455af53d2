import { isUtf8 } from "node:buffer";
import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import { bytesFrom, type FileToRead } from "../../bytes/stored-bytes.ts";
import {
  type CorpusBatch,
  type ReadNeeds,
  toCorpusBatch,
  wantsRecords,
} from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Probe, Reader, StreamBatch } from "../../documents/reader.ts";
import type { InputFile } from "../../files/input-file.ts";
import type { Range } from "../../files/ranges.ts";
import { loadJsonLines } from "../../kernel/json-lines.ts";
import { LineCounter } from "../line-counter.ts";
import { RecordBatches } from "../record-batches.ts";
import { learnFromStart, openRecordText, recordLimit, stretchesOf } from "../record-text.ts";
import { encodingOf } from "../text/encoding.ts";
import { lineNumber } from "../text/line-number.ts";
import { isBlank, isSpace, lineEnd, NEWLINE } from "../text/lines.ts";
import { parseOrSkip, textFieldOf } from "./json-fields.ts";
import { addJsonRecord, type JsonReading } from "./json-record.ts";

/**
 * One JSON object on each line. In UTF-8 it is seekable: a position is a byte, and a line belongs
 * to the range in which it starts. A place is the offset of a line after any byte-order mark.
 */
export const reader: Reader = { probe, readRange, readStream };

const OPEN_BRACE = 0x7b;

async function probe(
  file: FileToRead,
  head: Uint8Array,
  settings: ReadSettings,
  readStart: () => Promise<Probe>,
): Promise<Probe> {
  const { isEmpty, details } = await readStart();
  const { encoding, bomBytes } = encodingOf(head, file.location, {
    ...settings,
    onError: "skip",
  });
  if (encoding !== "utf-8") return { length: null, isEmpty, details };
  return { length: file.size, isEmpty, details: { ...details, ...(bomBytes > 0 && { bomBytes }) } };
}

async function* readRange(
  file: InputFile,
  [start, end]: Range,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<CorpusBatch> {
  const { location, size, details } = file;
  const bomBytes = details?.bomBytes ?? 0;
  // Lines can be numbered only by reading from the start, so that waits for an error.
  let culprit = 0;
  const describe = (place: number): string => {
    culprit = place + bomBytes;
    return `${showLocation(location)}, byte ${formatCount(culprit)}`;
  };
  const batches = new RecordBatches(settings, needs, describe);
  const reading = { batches, field: details?.field ?? ["text"], encoding: "utf-8" };
  const from = Math.min(size, Math.max(bomBytes, start - 1));
  const chunks = bytesFrom(file, from, Math.min(end, size), needs.chunkBytes);
  const lines = start > bomBytes ? afterFirstLine(chunks, from, end) : { from, chunks };
  let covered = start;
  const take = (to: number): CorpusBatch => {
    const range: Range = [covered, to];
    covered = to;
    return toCorpusBatch(batches.take(), range, Math.min(to, size) - Math.min(range[0], size));
  };
  const describeRead = (at: number): string => describe(lines.from + at - bomBytes);
  try {
    for await (const stretch of stretchesOf(lines.chunks, 0, needs, describeRead)) {
      const { bytes, isLast } = stretch;
      const offset = lines.from + stretch.start;
      if (offset >= end) break;
      const lastEnd =
        end - offset <= bytes.length ? bytes.indexOf(NEWLINE, end - offset - 1) + 1 : 0;
      stretch.used = lastEnd || (isLast ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1);
      addLines(bytes.subarray(0, stretch.used), offset - bomBytes, reading, needs, describe);
      if (offset + stretch.used >= Math.min(end, size)) break;
      if (stretch.used > 0) yield take(offset + stretch.used);
    }
  } catch (error) {
    const place = describe(culprit - bomBytes);
    if (!(error instanceof PairmillError) || !error.message.startsWith(place)) throw error;
    const line = await lineNumber(file, culprit);
    if (line === undefined) throw error;
    const message = `${showLocation(location)}, line ${formatCount(line)}`;
    throw new PairmillError(error.code, message + error.message.slice(place.length), error);
  }
  yield take(end);
}

/** Drops the bytes up to the first newline. `from` follows along, and stops once it passes `end`. */
function afterFirstLine(
  all: AsyncIterable<Uint8Array>,
  from: number,
  end: number,
): { from: number; chunks: AsyncIterable<Uint8Array> } {
  async function* rest(): AsyncGenerator<Uint8Array> {
    let isFound = false;
    for await (const chunk of all) {
      const dropped: number = isFound ? 0 : chunk.indexOf(NEWLINE) + 1 || chunk.length;
      isFound ||= chunk[dropped - 1] === NEWLINE;
      lines.from += dropped;
      if (lines.from >= end) return;
      yield chunk.subarray(dropped);
    }
  }
  const lines = { from, chunks: rest() };
  return lines;
}

async function* readStream(
  stream: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const { location } = stream;
  const { text, encoding } = openRecordText(stream, settings);
  const found = await learnFromStart(text, recordLimit(needs), (sample, isWhole, isEnough) =>
    textFieldOf(recordsIn(sample, isWhole), settings.field, location, isEnough),
  );
  if (found) stream.findings.addField(found, location);

  const lines = new LineCounter(location);
  const { describe } = lines;
  const batches = new RecordBatches(settings, needs, describe);
  const reading = { batches, field: found ?? [settings.field ?? "text"], encoding };
  for await (const stretch of lines.follow(stretchesOf(text.rest(), 0, needs, describe))) {
    const { bytes, start, isLast } = stretch;
    stretch.used = isLast ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    addLines(bytes.subarray(0, stretch.used), start, reading, needs, describe);
    yield batches.take();
  }
}

/** Adds whole lines, of which the first has the given place. */
function addLines(
  lines: Buffer,
  place: number,
  reading: JsonReading,
  needs: ReadNeeds,
  describe: (place: number) => string,
): void {
  const { batches, field } = reading;
  const isPlain = !wantsRecords(needs) && field.every((key) => key.isWellFormed()) && isUtf8(lines);
  const keys = field.map((key) => Buffer.from(key));
  const extract = isPlain ? loadJsonLines(lines, keys) : undefined;
  for (let at = 0; at < lines.length; ) {
    if (extract) {
      const { texts, bounds, end } = extract(at);
      batches.addAll(texts, bounds, place + at);
      at = end;
    }
    const line = lines.subarray(at, lineEnd(lines, at));
    if (isCutShort(line)) throw corruptFile(describe(place + at), "the file ends inside a record");
    if (!line.every(isSpace)) addJsonRecord(line, place + at, reading);
    at += line.length;
  }
}

function isCutShort(line: Buffer): boolean {
  if (line.at(-1) === NEWLINE) return false;
  return line.find((byte) => !isBlank(byte)) === OPEN_BRACE && parseOrSkip(line) === undefined;
}

function recordsIn(sample: Buffer, isWhole: boolean): unknown[] {
  const records: unknown[] = [];
  const end = isWhole ? sample.length : sample.lastIndexOf(NEWLINE) + 1;
  for (let at = 0; at < end; at = lineEnd(sample, at)) {
    const line = sample.subarray(at, lineEnd(sample, at));
    if (!line.every(isSpace)) records.push(parseOrSkip(line));
  }
  return records;
}
