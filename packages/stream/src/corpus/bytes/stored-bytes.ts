import { changedFile } from "../../storage/changed-file.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type InputFile, isPipe } from "../files/input-file.ts";

export type FileToRead = Pick<InputFile, "location" | "size" | "version">;

const FIRST_EXTENSION_BYTES = 4096;

/** All the bytes of a file or pipe. A chunk is valid until the next one is asked for. */
export async function* allBytes(
  file: FileToRead,
  chunkBytes: number,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  if (!isPipe(file)) return yield* bytesBetween(file, 0, file.size, chunkBytes);
  const { pipeBytes } = await import("../../storage/pipe-bytes.ts");
  for await (const chunk of pipeBytes(file.location, signal)) {
    for (let at = 0; at < chunk.length; at += chunkBytes) yield chunk.subarray(at, at + chunkBytes);
  }
}

/** From `start` to the end of a file, for a reader that will probably stop by `likelyEnd`. */
export async function* bytesFrom(
  file: FileToRead,
  start: number,
  likelyEnd: number,
  chunkBytes: number,
): AsyncGenerator<Uint8Array> {
  let from = start;
  for (let extension = FIRST_EXTENSION_BYTES; from < file.size; extension *= 4) {
    const to = Math.max(from, likelyEnd) + extension;
    yield* bytesBetween(file, from, to, chunkBytes);
    from = to;
  }
}

/** A copy of `[start, end)`. */
export async function copyBytes(file: FileToRead, start: number, end: number): Promise<Buffer> {
  const copy = Buffer.allocUnsafe(Math.max(0, Math.min(end, file.size) - start));
  let length = 0;
  for await (const chunk of bytesBetween(file, start, end)) {
    copy.set(chunk, length);
    length += chunk.length;
  }
  return copy;
}

/** `[start, end)` of a file, which must still have the size that the plan saw. */
export async function* bytesBetween(
  { location, size, version }: FileToRead,
  start: number,
  end: number,
  chunkBytes?: number,
): AsyncGenerator<Uint8Array> {
  let position = start;
  // Asking for one byte more shows whether it grew.
  const askedEnd = end < size ? end : size + 1;
  const chunks = storageFor(location).get(location, start, askedEnd, chunkBytes, { size, version });
  for await (const chunk of chunks) {
    position += chunk.length;
    if (position > size) throw changedFile(location, "grew");
    yield chunk;
  }
  if (position < Math.min(end, size)) throw changedFile(location, "shrank");
}
