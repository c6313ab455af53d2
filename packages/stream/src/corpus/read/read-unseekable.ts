import { isSeekable } from "../../storage/storage.ts";
import { allBytes } from "../bytes/stored-bytes.ts";
import {
  type CorpusBatch,
  emptyBatch,
  type ReadNeeds,
  toCorpusBatch,
} from "../documents/corpus-batch.ts";
import { nameOfPath, textFieldsOf, wantedFields } from "../documents/field-path.ts";
import { Findings } from "../documents/findings.ts";
import type { ReadSettings } from "../documents/options.ts";
import { cutTestFor } from "../documents/safe-cuts.ts";
import { type InputFile, isPipe } from "../files/input-file.ts";
import type { Range } from "../files/ranges.ts";
import { readStream } from "./read-stream.ts";
import { sliceBatch, widthOf } from "./slice-batch.ts";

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

  const source = {
    location: file.location,
    chunks: metered(),
    declared: file.details?.declared,
    choose: isPipe(file) ? undefined : async () => ({ plan: file.details ?? {} }),
    onRead: (bytes: number): void => {
      storedBytes += bytes;
    },
    file: isSeekable(file) ? file : undefined,
  };
  const planned = textFieldsOf(file).map(nameOfPath);
  const findings = new Findings(settings.field === null ? planned : wantedFields(settings));
  let position = 0;
  let next = 0;
  // A mark belongs to the byte that follows it, even if that comes in a later batch.
  let skippedAt: number[] = [];
  for await (const read of readStream(source, settings, needs, findings)) {
    signal?.throwIfAborted();
    const batch = { ...read, skippedAt: skippedAt.concat(read.skippedAt) };
    skippedAt = batch.skippedAt.filter((at) => at === batch.bytes.length).fill(0);
    const [start, width] = [position, widthOf(batch)];
    if (width === 0) continue;
    position += width;
    const wanted = ranges[next][0];
    if (needs.showsSkipping && position <= wanted) {
      yield { ...emptyBatch([wanted, wanted], needs), storedBytes };
    }
    while (ranges[next][0] < position) {
      const range: Range = [Math.max(ranges[next][0], start), Math.min(ranges[next][1], position)];
      const part = sliceBatch(batch, range[0] - start, range[1] - start, isSafe);
      const share = Math.round((storedBytes * (range[1] - range[0])) / width);
      yield { ...toCorpusBatch(part, range, share), notes: findings.takeNotes(false) };
      if (ranges[next][1] > position) break;
      if (++next === ranges.length) return;
    }
    storedBytes = 0;
  }

  for (const [start, end] of ranges.slice(next)) {
    const rest = emptyBatch([Math.max(start, position), end], needs);
    if (start > position) yield rest;
    else yield { ...rest, skipped: skippedAt.length, storedBytes, notes: findings.takeNotes(true) };
  }
}
