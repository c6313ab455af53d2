import { ByteWindow } from "../../bytes/byte-window.ts";
import { bytesFrom, copyBytes, type FileToRead } from "../../bytes/stored-bytes.ts";
import { type CorpusBatch, type ReadNeeds, toCorpusBatch } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Probe, Reader, StreamBatch } from "../../documents/reader.ts";
import type { InputFile } from "../../files/input-file.ts";
import { END, type Range } from "../../files/ranges.ts";
import { scanLines } from "../../kernel/find-byte.ts";
import { findBadBytes } from "./bad-bytes.ts";
import { BatchBuilder } from "./batch-builder.ts";
import { Cuts } from "./cuts.ts";
import { encodingOf } from "./encoding.ts";
import { invalidText } from "./invalid-text.ts";
import { lineNumber } from "./line-number.ts";
import { readPieces, stretchTooLong } from "./pieces.ts";
import { toUtf8 } from "./to-utf8.ts";

/** Plain text. In UTF-8 it is seekable, and a position is a byte of the file. */
export const reader: Reader = { probe, readRange, readStream };

const FIRST_LOOK_BACK_BYTES = 1024;

interface Buffers {
  window: ByteWindow;
  builder: BatchBuilder;
}

/** Those of the last finished read, so that reading many ranges allocates once. */
let spare: Buffers | undefined;

function takeBuffers(): Buffers {
  const buffers = spare ?? { window: new ByteWindow(), builder: new BatchBuilder() };
  spare = undefined;
  return buffers;
}

function release(buffers: Buffers, { chunkBytes }: ReadNeeds): void {
  // One long stretch must not hold its memory for the rest of the run.
  if (buffers.window.capacity <= 8 * chunkBytes) spare = buffers;
}

function probe(file: FileToRead, head: Uint8Array, settings: ReadSettings): Probe {
  const { encoding, bomBytes } = encodingOf(head, file.location, settings);
  const isEmpty = file.size === bomBytes;
  if (encoding !== "utf-8") return { length: null, isEmpty };
  return { length: file.size, isEmpty, ...(bomBytes > 0 && { details: { bomBytes } }) };
}

async function* readRange(
  file: InputFile,
  range: Range,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<CorpusBatch> {
  const { location, size } = file;
  const cuts = new Cuts(settings, needs.cutFor);
  const textStart = file.details?.bomBytes ?? 0;
  const chunksStart = await contextStart(file, Math.min(range[0], size), textStart, cuts, needs);
  const chunks = bytesFrom(file, chunksStart, range[1], needs.chunkBytes);
  const source = { location, textStart, chunksStart, chunks };
  const buffers = takeBuffers();
  try {
    for await (const piece of readPieces(source, range, cuts, buffers.window, needs)) {
      const bad = findBadBytes(piece.bytes);
      if (bad.length > 0 && settings.onError === "fail") {
        const byte = { offset: piece.start + bad[0], value: piece.bytes[bad[0]] };
        const line = await lineNumber(file, byte.offset);
        throw invalidText({ location, encoding: "utf-8", line, byte });
      }
      const batch = buffers.builder.build(piece, bad, textStart, settings, needs);
      const storedBytes = Math.min(piece.range[1], size) - Math.min(piece.range[0], size);
      yield toCorpusBatch(batch, piece.range, storedBytes);
    }
  } finally {
    release(buffers, needs);
  }
}

async function* readStream(
  { location, head, chunks }: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const sniffed = encodingOf(head, location, settings);
  const { encoding, bomBytes: textStart } = sniffed;
  const source = { location, textStart, chunksStart: textStart, chunks: toUtf8(chunks, sniffed) };
  const cuts = new Cuts(settings, needs.cutFor);
  const buffers = takeBuffers();
  let line = 1;
  try {
    for await (const piece of readPieces(source, [0, END], cuts, buffers.window, needs)) {
      const bad = findBadBytes(piece.bytes);
      if (settings.onError === "fail") {
        // A stream cannot be read again, so its lines are counted in case they are needed.
        line += scanLines(piece.bytes, 0, bad[0] ?? piece.bytes.length);
        if (bad.length > 0) {
          const byte = { offset: piece.start + bad[0], value: piece.bytes[bad[0]] };
          throw invalidText({ location, encoding, line, ...(encoding === "utf-8" && { byte }) });
        }
      }
      yield buffers.builder.build(piece, bad, textStart, settings, needs);
    }
  } finally {
    release(buffers, needs);
  }
}

/** Where to start reading so that the cuts from `position` on can be found. */
async function contextStart(
  file: InputFile,
  position: number,
  textStart: number,
  cuts: Cuts,
  needs: ReadNeeds,
): Promise<number> {
  if (position <= textStart || !cuts.hasStickyBytes) {
    return Math.max(textStart, position - cuts.leastContext);
  }
  const mostBytes = needs.bufferBytes + cuts.leastContext;
  for (let reach = FIRST_LOOK_BACK_BYTES; ; reach = Math.min(4 * reach, mostBytes)) {
    const from = Math.max(textStart, position - reach);
    const at = cuts.contextStart(await copyBytes(file, from, position), position - from);
    if (at >= 0 || from === textStart) return from + Math.max(0, at);
    if (reach >= mostBytes) throw stretchTooLong(file.location, from, cuts, needs);
  }
}
