import { ByteReader } from "../bytes/byte-reader.ts";
import { ByteWindow } from "../bytes/byte-window.ts";
import type { ReadNeeds } from "../documents/corpus-batch.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { ByteStream } from "../documents/reader.ts";
import { recordTooLong } from "./record-batches.ts";
import { encodingOf } from "./text/encoding.ts";
import { toUtf8 } from "./text/to-utf8.ts";

// What JSON and CSV share: they are text, whose first records tell how to read the others.

const FIRST_SAMPLE_BYTES = 16 * 1024;
/** A sample that holds records and shows no text field is enlarged up to this. */
const ENOUGH_SAMPLE_BYTES = 1024 * 1024;
/** JSON.parse and CSV cells need strings, and V8's longest is a little over this. */
const MAX_RECORD_BYTES = 500_000_000;

export function recordLimit({ bufferBytes }: ReadNeeds): number {
  return Math.min(bufferBytes, MAX_RECORD_BYTES);
}

/** A stream as UTF-8. Bad bytes are left for the reader, which knows their record. */
export function openRecordText(
  { location, head, chunks }: ByteStream,
  settings: ReadSettings,
): { text: ByteReader; encoding: string } {
  const sniffed = encodingOf(head, location, { ...settings, onError: "skip" });
  return { text: new ByteReader(toUtf8(chunks, sniffed)), encoding: sniffed.encoding };
}

/**
 * Shows `learn` longer and longer starts of a text, the same ones however it is chunked, until it
 * returns something. It should give up, by throwing, only if the sample `isEnough`.
 */
export async function learnFromStart<Lesson>(
  text: ByteReader,
  limitBytes: number,
  learn: (sample: Buffer, isWhole: boolean, isEnough: boolean) => Lesson | undefined,
): Promise<Lesson | undefined> {
  for (let length = FIRST_SAMPLE_BYTES; ; length *= 4) {
    const sample = await text.peek(length);
    const isWhole = sample.length < length;
    const lesson = learn(sample, isWhole, isWhole || length >= ENOUGH_SAMPLE_BYTES);
    if (lesson !== undefined || isWhole) return lesson;
    if (length >= Math.max(limitBytes, ENOUGH_SAMPLE_BYTES)) return undefined;
  }
}

/** Text that starts between two records. The reader sets `used` to the end of its last whole one. */
export interface Stretch {
  bytes: Buffer;
  /** The offset of `bytes` in the text. */
  start: number;
  isLast: boolean;
  used: number;
}

/** That of the last finished read, so that reading many ranges allocates once. */
let spare: ByteWindow | undefined;

/** Offers a text in stretches. What is not used comes again, at the start of the next. */
export async function* stretchesOf(
  chunks: AsyncIterable<Uint8Array>,
  start: number,
  needs: ReadNeeds,
  describe: (byteOffset: number) => string,
): AsyncGenerator<Stretch> {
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
        const stretch = { bytes: window.bytes, start: window.start, isLast: false, used: 0 };
        yield stretch;
        window.dropFirst(stretch.used);
        if (window.bytes.length > limit) throw recordTooLong(describe(window.start), needs);
        // Waiting for twice as much keeps the time for a long record linear.
        wanted = Math.min(2 * window.bytes.length, limit + 1);
      }
    }
    yield { bytes: window.bytes, start: window.start, isLast: true, used: 0 };
  } finally {
    if (window.capacity <= 8 * needs.chunkBytes) spare = window;
  }
}
