// A batch on its way to another thread. Its bytes go apart, in a buffer that is moved and used again.
import type { CorpusBatch } from "../../corpus/documents/corpus-batch.ts";

export type PackedBatch = Omit<CorpusBatch, "bytes">;

/** Copies a batch out of its reader's memory, into `spare` if that is large enough. */
export function packBatch(
  { bytes, ends, places, ...rest }: CorpusBatch,
  spare: ArrayBuffer,
): [PackedBatch, ArrayBuffer] {
  const buffer =
    spare.byteLength < bytes.length ? new ArrayBuffer(Math.ceil(1.25 * bytes.length)) : spare;
  new Uint8Array(buffer).set(bytes);
  return [{ ...rest, ends: ends.slice(), places: places?.slice() }, buffer];
}

export function unpackBatch(batch: PackedBatch, buffer: ArrayBuffer): CorpusBatch {
  return { ...batch, bytes: new Uint8Array(buffer, 0, batch.ends.at(-1) ?? 0) };
}
