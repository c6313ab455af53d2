import { isUtf8 } from "node:buffer";
import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { bytesFrom, type FileToRead } from "../../bytes/stored-bytes.ts";
import {
  type CorpusBatch,
  type ReadNeeds,
  toCorpusBatch,
  wantsRecords,
} from "../../documents/corpus-batch.ts";
import { EACH, textFieldsOf } from "../../documents/field-path.ts";
import { fieldSeparatorOf, type ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Probe, Reader, StreamBatch } from "../../documents/reader.ts";
import type { InputFile } from "../../files/input-file.ts";
import type { Range } from "../../files/ranges.ts";
import { type Extraction, loadJsonLines } from "../../kernel/json-lines.ts";
import { cutShort, RecordBatches, RecordError } from "../record-batches.ts";
import { type Block, blocksOf, readRecords } from "../record-text.ts";
import { encodingOf } from "../text/encoding.ts";
import { isBlank, isSpace, lineEnd, lineNumber, NEWLINE } from "../text/lines.ts";
import { addJsonRecord, type JsonReading, openJson } from "./json-record.ts";
import { parseOrSkip } from "./parse-json.ts";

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
  const { encoding, bomBytes } = encodingOf(head, settings);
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
  const batches = new RecordBatches(settings, needs);
  const fields = details?.field ? textFieldsOf(file) : [["text"]];
  const reading = { batches, fields, encoding: "utf-8" };
  const extraction = extractionFor(reading, settings, needs);
  const from = Math.min(size, Math.max(bomBytes, start - 1));
  const chunks = bytesFrom(file, from, Math.min(end, size), needs.chunkBytes);
  let covered = start;
  const take = (to: number): CorpusBatch => {
    const range: Range = [covered, to];
    covered = to;
    return toCorpusBatch(batches.take(), range, Math.min(to, size) - Math.min(range[0], size));
  };
  // The first line belongs to the range before, so reading starts one byte early to find its end.
  let isInFirstLine = start > bomBytes;
  try {
    for await (const block of blocksOf(chunks, from - bomBytes, needs)) {
      const { bytes } = block;
      const offset = block.start + bomBytes;
      const first: number = isInFirstLine ? lineEnd(bytes, 0) : 0;
      isInFirstLine &&= bytes[first - 1] !== NEWLINE;
      if (offset + first >= end) break;
      const lastEnd =
        end - offset <= bytes.length ? bytes.indexOf(NEWLINE, end - offset - 1) + 1 : 0;
      block.used = Math.max(first, lastEnd || wholeLinesEnd(block));
      addLines(bytes.subarray(first, block.used), block.start + first, reading, extraction);
      if (offset + block.used >= Math.min(end, size)) break;
      if (block.used > first) yield take(offset + block.used);
    }
  } catch (error) {
    if (!(error instanceof RecordError)) throw error;
    // Lines can be numbered only by reading from the start, so that waits for an error.
    const byte = error.place + bomBytes;
    const line = await lineNumber(file, byte);
    const place = line === undefined ? `byte ${formatCount(byte)}` : `line ${formatCount(line)}`;
    throw error.at(`${showLocation(location)}, ${place}`);
  }
  yield take(end);
}

async function* readStream(
  stream: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const reading = await openJson(stream, settings, needs, recordsIn);
  const extraction = extractionFor(reading, settings, needs);
  yield* readRecords(reading.text, stream.location, reading.batches, needs, {
    addRecords(block) {
      const end = wholeLinesEnd(block);
      addLines(block.bytes.subarray(0, end), block.start, reading, extraction);
      return end;
    },
  });
}

function wholeLinesEnd({ bytes, isLast }: Pick<Block, "bytes" | "isLast">): number {
  return isLast ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
}

/** What the kernel is to take from each line, if it can do the work. */
function extractionFor(
  { fields }: JsonReading,
  settings: ReadSettings,
  needs: ReadNeeds,
): Extraction | undefined {
  const hasUtf8Keys = fields.flat().every((step) => step === EACH || step.isWellFormed());
  if (wantsRecords(needs) || !hasUtf8Keys) return undefined;
  return {
    fields: fields.map((path) => path.map((step) => (step === EACH ? null : Buffer.from(step)))),
    separator: Buffer.from(fieldSeparatorOf(settings)),
  };
}

/** Adds whole lines, of which the first has the given place. */
function addLines(
  lines: Buffer,
  place: number,
  reading: JsonReading,
  extraction?: Extraction,
): void {
  const { batches } = reading;
  const extract = extraction && isUtf8(lines) && loadJsonLines(lines, extraction);
  for (let at = 0; at < lines.length; ) {
    if (extract) {
      const { texts, bounds, end } = extract(at);
      batches.addAll(texts, bounds, place + at);
      at = end;
    }
    const line = lines.subarray(at, lineEnd(lines, at));
    if (isCutShort(line)) throw cutShort(place + at, "a record");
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
  const end = wholeLinesEnd({ bytes: sample, isLast: isWhole });
  for (let at = 0; at < end; at = lineEnd(sample, at)) {
    const line = sample.subarray(at, lineEnd(sample, at));
    if (!line.every(isSpace)) records.push(parseOrSkip(line));
  }
  return records;
}
