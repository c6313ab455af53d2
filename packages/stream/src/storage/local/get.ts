import { closeSync, openSync, readSync } from "node:fs";
import { threadPacer } from "@pairmill/core/internal";
import { DEFAULT_CHUNK_BYTES } from "../storage.ts";
import { systemError } from "./system-error.ts";

/** The last finished read's buffer, so that reading many files allocates once. */
let spareBuffer: Uint8Array | undefined;

export async function* get(
  location: string,
  start: number = 0,
  end: number = Number.MAX_SAFE_INTEGER,
  chunkBytes: number = DEFAULT_CHUNK_BYTES,
): AsyncGenerator<Uint8Array> {
  const size = Math.max(0, Math.min(chunkBytes, end - start));
  const buffer = spareBuffer && spareBuffer.length >= size ? spareBuffer : new Uint8Array(size);
  spareBuffer = undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(location, "r");
    for (let position = start; position < end; ) {
      if (threadPacer.isDue) await threadPacer.pause();
      const length = readSync(descriptor, buffer, 0, Math.min(size, end - position), position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } catch (error) {
    throw systemError("read", location, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    spareBuffer = buffer;
  }
}
