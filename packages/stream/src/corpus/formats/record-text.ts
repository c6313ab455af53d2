import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { ByteWindow } from "../bytes/byte-window.ts";
import type { ReadNeeds } from "../documents/corpus-batch.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { ByteStream, StreamBatch } from "../documents/reader.ts";
import { findByte } from "../kernel/find-byte.ts";
import { type RecordBatches, RecordError, recordLimit, recordTooLong } from "./record-batches.ts";
import { toUtf8 } from "./text/encoding.ts";
import { checkedEncoding } from "./text/invalid-text.ts";
import { NEWLINE } from "./text/lines.ts";

// What JSON and CSV share: they are text, whose first records tell how to read the others.

const FIRST_SAMPLE_BYTES = 16 * 1024;
/** A sample that holds records and shows no text field is enlarged up to this. */
const ENOUGH_SAMPLE_BYTES = 1024 * 1024;

/** A stream as UTF-8. Bad bytes are left for the reader, which knows their record. */
export function openRecordText(
  { location, head, chunks }: ByteStream,
  settings: ReadSettings,
): { text: ByteReader; encoding: string } {
  const found = checkedEncoding(head, location, { ...settings, onError: "skip" });
  return { text: new ByteReader(toUtf8(chunks, found)), encoding: found.encoding };
}

/**
 * Gives `infer` longer and longer starts of a text, the same ones however it is chunked, until it
 * returns something. It should give up, by throwing, only if the sample `isEnough`.
 */
export async function inferFromStart<T>(
  text: ByteReader,
  limitBytes: number,
  infer: (sample: Buffer, isWhole: boolean, isEnough: boolean) => T | undefined,
): Promise<T | undefined> {
  const mostBytes = Math.max(limitBytes, ENOUGH_SAMPLE_BYTES);
  for (let length = FIRST_SAMPLE_BYTES; ; length = Math.min(4 * length, mostBytes)) {
    const sample = await text.peek(length);
    const isWhole = sample.length < length;
    const result = infer(sample, isWhole, isWhole || length >= ENOUGH_SAMPLE_BYTES);
    if (result !== undefined || isWhole) return result;
    if (length >= mostBytes) return undefined;
  }
}

/** All of a text that is so short that planning reads it whole. */
export async function wholeIfShort(text: ByteReader): Promise<Buffer | undefined> {
  const sample = await text.peek(FIRST_SAMPLE_BYTES);
  return sample.length < FIRST_SAMPLE_BYTES ? sample : undefined;
}

/** Text that starts between two records. */
export interface Block {
  bytes: Buffer;
  /** The offset of `bytes` in the text. */
  start: number;
  isLast: boolean;
  /** The reader sets this to the end of the last whole record. */
  used: number;
}

/** The memory of the last finished read, so that reading many ranges allocates once. */
let spare: ByteWindow | undefined;

/** Divides a text into blocks. What is not used comes again, at the start of the next. */
export async function* blocksOf(
  chunks: AsyncIterable<Uint8Array>,
  start: number,
  needs: ReadNeeds,
): AsyncGenerator<Block> {
  const window = spare ?? new ByteWindow();
  spare = undefined;
  const limit = recordLimit(needs);
  window.moveTo(start);
  try {
    let wanted = 0;
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += needs.chunkBytes) {
        window.append(chunk.subarray(at, at + needs.chunkBytes));
        if (window.bytes.length < wanted) continue;
        const block = { bytes: window.bytes, start: window.start, isLast: false, used: 0 };
        yield block;
        window.dropFirst(block.used);
        if (window.bytes.length > limit) throw recordTooLong(window.start, needs);
        // Waiting for twice as much keeps the time for a long record linear.
        wanted = Math.min(2 * window.bytes.length, limit + 1);
      }
    }
    yield { bytes: window.bytes, start: window.start, isLast: true, used: 0 };
  } finally {
    if (window.capacity <= 8 * needs.chunkBytes) spare = window;
  }
}

/** A format's way to find the records in a text. */
interface RecordSyntax {
  /** Adds the whole records of a block to the batches, and returns where the last one ends. */
  addRecords(block: Block): number;
  lineEnd?: number;
  /** Whether a line is too coarse a place for a message. */
  showsByte?: boolean;
}

/** Reads a text from start to end, and counts its lines in case a message needs one. */
export async function* readRecords(
  text: ByteReader,
  location: string,
  batches: RecordBatches,
  needs: ReadNeeds,
  { addRecords, lineEnd = NEWLINE, showsByte }: RecordSyntax,
): AsyncGenerator<StreamBatch> {
  let line = 1;
  let unfinished: Block | undefined;
  try {
    for await (const block of blocksOf(text.rest(), 0, needs)) {
      unfinished = block;
      block.used = addRecords(block);
      unfinished = undefined;
      line += findByte(lineEnd, block.bytes, 0, block.used);
      yield batches.take();
    }
  } catch (error) {
    if (!(error instanceof RecordError)) throw error;
    if (unfinished) line += findByte(lineEnd, unfinished.bytes, 0, error.place - unfinished.start);
    const byte = showsByte ? `, byte ${formatCount(error.place)}` : "";
    throw error.at(`${showLocation(location)}, line ${formatCount(line)}${byte}`);
  }
}
