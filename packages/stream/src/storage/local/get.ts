import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { PairmillError } from "@pairmill/core";
import { threadPacer } from "@pairmill/core/internal";
import { changedFile } from "../changed-file.ts";
import { DEFAULT_CHUNK_BYTES, type Listed } from "../storage.ts";
import { timesOf } from "./list.ts";
import { systemError } from "./system-error.ts";
import { systemPath } from "./system-path.ts";

/** The last finished read's buffer, so that reading many files allocates once. */
let spareBuffer: Uint8Array | undefined;

export async function* get(
  location: string,
  start: number = 0,
  end: number = Number.MAX_SAFE_INTEGER,
  chunkBytes: number = DEFAULT_CHUNK_BYTES,
  listed?: Listed,
): AsyncGenerator<Uint8Array> {
  const size = Math.max(0, Math.min(chunkBytes, end - start));
  const buffer = spareBuffer && spareBuffer.length >= size ? spareBuffer : new Uint8Array(size);
  spareBuffer = undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(systemPath(location), "r");
    const checkUnchanged = listed && changeCheck(location, listed);
    for (let position = start; position < end; ) {
      if (threadPacer.isDue) await threadPacer.pause();
      const length = readSync(descriptor, buffer, 0, Math.min(size, end - position), position);
      checkUnchanged?.(fstatSync(descriptor));
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } catch (error) {
    throw error instanceof PairmillError ? error : systemError("read", location, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    spareBuffer = buffer;
  }
}

/** Compares numbers, since spelling out a version after each read would slow the reading. */
function changeCheck(location: string, { size, version }: Listed): (now: Stats) => void {
  const { mtimeMs, ctimeMs } = timesOf(version);
  return (now) => {
    if (now.size !== size) throw changedFile(location, now.size > size ? "grew" : "shrank");
    if (now.mtimeMs !== mtimeMs || now.ctimeMs !== ctimeMs) throw changedFile(location);
  };
}
