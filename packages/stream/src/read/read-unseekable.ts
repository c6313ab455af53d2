import type { StreamBatch } from "../formats/format.ts";
import { detectFormat, loadReader } from "../formats/formats.ts";
import type { InputFile, Range } from "../plan/plan.ts";
import { type CorpusBatch, emptyBatch, type ReadNeeds, toCorpusBatch } from "./corpus-batch.ts";
import { withHead } from "./head.ts";
import type { ReadSettings } from "./options.ts";
import { cutTestFor } from "./safe-cuts.ts";
import { sliceBatch, widthOf } from "./slice-batch.ts";
import { allBytes } from "./stored-bytes.ts";

/**
 * Gives ranges to a file that can only be read from its start: numbers its batches by position,
 * passes over what lies outside the ranges, and slices a batch that lies partly inside.
 */
export async function* readUnseekable(
  file: InputFile,
  ranges: readonly Range[],
  settings: ReadSettings,
  needs: ReadNeeds,
  signal?: AbortSignal,
): AsyncGenerator<CorpusBatch> {
  const isSafe = cutTestFor(needs.cutFor);
  let storedBytes = 0;
  async function* metered(): AsyncGenerator<Uint8Array> {
    for await (const chunk of allBytes(file, needs.chunkBytes, signal)) {
      signal?.throwIfAborted();
      storedBytes += chunk.length;
      yield chunk;
    }
  }

  let position = 0;
  let next = 0;
  // A mark belongs to the byte that follows it, even if that comes in a later batch.
  let skippedAt: number[] = [];
  for await (const read of parse(metered(), file, settings, needs)) {
    const batch = { ...read, skippedAt: skippedAt.concat(read.skippedAt) };
    skippedAt = batch.skippedAt.filter((at) => at === batch.bytes.length).fill(0);
    const [start, width] = [position, widthOf(batch)];
    if (width === 0) continue;
    position += width;
    while (ranges[next][0] < position) {
      const range: Range = [Math.max(ranges[next][0], start), Math.min(ranges[next][1], position)];
      const part = sliceBatch(batch, range[0] - start, range[1] - start, isSafe);
      yield toCorpusBatch(part, range, Math.round((storedBytes * (range[1] - range[0])) / width));
      if (ranges[next][1] > position) break;
      if (++next === ranges.length) return;
    }
    storedBytes = 0;
  }

  for (const [start, end] of ranges.slice(next)) {
    const rest = emptyBatch([Math.max(start, position), end], needs);
    yield start <= position ? { ...rest, skipped: skippedAt.length, storedBytes } : rest;
  }
}

function parse(
  chunks: AsyncIterable<Uint8Array>,
  { location, format }: InputFile,
  settings: ReadSettings,
  needs: ReadNeeds,
): AsyncIterable<StreamBatch> {
  return withHead(chunks, async function* (head, all) {
    const reader = await loadReader(format === "auto" ? detectFormat(head, location) : format);
    yield* reader.readStream({ location, head, chunks: all }, settings, needs);
  });
}
