import { showLocation } from "../../../storage/location.ts";
import { ByteWindow } from "../../bytes/byte-window.ts";
import { bytesFrom, copyBytes, type FileToRead } from "../../bytes/stored-bytes.ts";
import { type CorpusBatch, type ReadNeeds, toCorpusBatch } from "../../documents/corpus-batch.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { ByteStream, Probe, Reader, StreamBatch } from "../../documents/reader.ts";
import type { InputFile } from "../../files/input-file.ts";
import { type Notice, warning } from "../../files/notice.ts";
import { END, type Range } from "../../files/ranges.ts";
import { scanLines } from "../../kernel/find-byte.ts";
import { BatchBuilder } from "./batch-builder.ts";
import { Cuts } from "./cuts.ts";
import { toUtf8 } from "./encoding.ts";
import { checkedEncoding, firstBadByte, invalidText } from "./invalid-text.ts";
import { lineNumber, NEWLINE, RETURN } from "./lines.ts";
import { noPlaceToCut, type Piece, readPieces, type TextChunks } from "./pieces.ts";

/** Plain text. In UTF-8 it is seekable, and a position is a byte of the file. */
export const reader: Reader = { probe, readRange, readStream };

const FIRST_LOOK_BACK_BYTES = 1024;

/** The memory of the last finished read, so that reading many ranges allocates once. */
let spare: [ByteWindow, BatchBuilder] | undefined;

function probe(file: FileToRead, head: Uint8Array, settings: ReadSettings): Probe {
  const { encoding, bomBytes } = checkedEncoding(head, file.location, settings);
  const isEmpty = file.size === bomBytes;
  if (encoding !== "utf-8") return { length: null, isEmpty };
  const notes = lineEndWarnings(head, file.location, settings);
  return { length: file.size, isEmpty, notes, ...(bomBytes > 0 && { details: { bomBytes } }) };
}

/** Only a line feed ends a line, so a file from an old Mac is one line. */
function lineEndWarnings(head: Uint8Array, location: string, settings: ReadSettings): Notice[] {
  const wantsLines = settings.documents === "lines" || settings.documents === "paragraphs";
  const hasReturns = head.indexOf(RETURN) < head.lastIndexOf(RETURN);
  if (!wantsLines || !hasReturns || head.includes(NEWLINE)) return [];
  const message = `${showLocation(location)} has carriage returns alone, which do not end a line`;
  return [warning(message, "turn them into line feeds, or give a carriage return as `separator`")];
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
  const text = { location, textStart, chunksStart, chunks };
  for await (const [piece, batch] of batchesOf(text, range, cuts, settings, needs)) {
    const bad = settings.onError === "fail" ? firstBadByte(piece.bytes) : -1;
    if (bad >= 0) {
      const line = await lineNumber(file, piece.start + bad);
      throw invalidText(location, "utf-8", line, [piece.start + bad, piece.bytes[bad]]);
    }
    const storedBytes = Math.min(piece.range[1], size) - Math.min(piece.range[0], size);
    yield toCorpusBatch(batch, piece.range, storedBytes);
  }
}

async function* readStream(
  { location, head, chunks, findings }: ByteStream,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<StreamBatch> {
  const found = checkedEncoding(head, location, settings);
  for (const notice of lineEndWarnings(head, location, settings)) findings.add(notice);
  const { encoding, bomBytes: textStart } = found;
  const text = { location, textStart, chunksStart: textStart, chunks: toUtf8(chunks, found) };
  const cuts = new Cuts(settings, needs.cutFor);
  let line = 1;
  for await (const [{ bytes, start }, batch] of batchesOf(text, [0, END], cuts, settings, needs)) {
    if (settings.onError === "fail") {
      const bad = firstBadByte(bytes);
      // A stream cannot be read again, so its lines are counted in case they are needed.
      line += scanLines(bytes, 0, bad < 0 ? bytes.length : bad);
      if (bad >= 0) throw invalidText(location, encoding, line, [start + bad, bytes[bad]]);
    }
    yield batch;
  }
}

async function* batchesOf(
  text: TextChunks,
  range: Range,
  cuts: Cuts,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncGenerator<[Piece, StreamBatch]> {
  const [window, builder] = spare ?? [new ByteWindow(), new BatchBuilder()];
  spare = undefined;
  for await (const piece of readPieces(text, range, cuts, window, needs)) {
    yield [piece, builder.build(piece, text.textStart, settings, needs)];
  }
  // One long document must not hold its memory for the rest of the run.
  if (window.capacity <= 8 * needs.chunkBytes) spare = [window, builder];
}

/** Where to start reading so that the cuts from `position` on can be found. */
async function contextStart(
  file: InputFile,
  position: number,
  textStart: number,
  cuts: Cuts,
  needs: ReadNeeds,
): Promise<number> {
  if (position <= textStart || !cuts.hasOpenEndedContext) {
    return Math.max(textStart, position - cuts.leastContext);
  }
  const mostBytes = needs.bufferBytes + cuts.leastContext;
  for (let reach = FIRST_LOOK_BACK_BYTES; ; reach = Math.min(4 * reach, mostBytes)) {
    const from = Math.max(textStart, position - reach);
    const at = cuts.contextStart(await copyBytes(file, from, position), position - from);
    if (at >= 0 || from === textStart) return from + Math.max(0, at);
    if (reach >= mostBytes) throw noPlaceToCut(file.location, from, cuts, needs);
  }
}
