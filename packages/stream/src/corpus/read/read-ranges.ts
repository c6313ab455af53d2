import { PairmillError } from "@pairmill/core";
import { collectGarbageIn } from "../documents/collect-garbage.ts";
import type { CorpusBatch, ReadNeeds } from "../documents/corpus-batch.ts";
import type { ReadSettings } from "../documents/options.ts";
import { type InputFile, mostTextIn } from "../files/input-file.ts";
import type { Range } from "../files/ranges.ts";
import { loadReader } from "../formats/formats.ts";
import { readUnseekable } from "./read-unseekable.ts";

/**
 * The documents in sorted, disjoint, non-empty ranges of a file. The batches of each range tile
 * it, and reading may later go on from any of their bounds. Only the main thread can read stdin.
 */
export async function* readRanges(
  file: InputFile,
  ranges: readonly Range[],
  settings: ReadSettings,
  asked: ReadNeeds,
  signal?: AbortSignal,
): AsyncGenerator<CorpusBatch> {
  if (ranges.length === 0) return;
  const needs: ReadNeeds = {
    ...asked,
    readerBytes: file.readerBytes,
    textBytes: mostTextIn(file),
    cutFor: asked.places ? null : asked.cutFor,
    chunkBytes: Math.min(asked.chunkBytes, asked.bufferBytes),
  };
  if (file.length === null) {
    for await (const batch of readUnseekable(file, ranges, settings, needs, signal)) {
      yield batch;
      await collectGarbageIn(needs.room);
    }
    return;
  }

  const { readRange } = await loadReader(file.format);
  if (!readRange) throw new PairmillError("INTERNAL", `${file.format} files cannot be seeked`);
  for (const range of ranges) {
    for await (const batch of readRange(file, range, settings, needs)) {
      signal?.throwIfAborted();
      yield batch;
      await collectGarbageIn(needs.room);
    }
  }
}
