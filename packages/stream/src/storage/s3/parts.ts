import { formatBytes, PairmillError } from "@pairmill/core";
import type { Content } from "../storage.ts";

const MiB = 1024 * 1024;
const MAX_PARTS = 10_000;

/** The size of each part of an upload to this host, by its index. */
export function partSizesAt(host: string): (index: number) => number {
  // R2 refuses parts of unequal size, and says so only once all have been sent.
  if (host.endsWith(".r2.cloudflarestorage.com")) return () => 32 * MiB;
  // Small parts take little memory, and the last ones bring an upload past 5 TB.
  return (index) => 8 * MiB * 2 ** Math.floor(index / 1000);
}

/** The last part is short, and may be empty. */
export async function* partsOf(
  content: Content,
  sizeOf: (index: number) => number,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  let [index, length] = [0, 0];
  const pieces: Uint8Array[] = [];
  for await (const chunk of content) {
    signal?.throwIfAborted();
    for (let at = 0; at < chunk.length; ) {
      if (index === MAX_PARTS) throw tooLarge(sizeOf);
      const piece = new Uint8Array(chunk.subarray(at, at + sizeOf(index) - length));
      pieces.push(piece);
      at += piece.length;
      length += piece.length;
      if (length < sizeOf(index)) continue;
      yield Buffer.concat(pieces.splice(0));
      [index, length] = [index + 1, 0];
    }
  }
  yield Buffer.concat(pieces.splice(0));
}

function tooLarge(sizeOf: (index: number) => number): PairmillError {
  const bytes = Array.from({ length: MAX_PARTS }, (_, i) => sizeOf(i)).reduce((a, b) => a + b);
  const message = `an upload to this server cannot be larger than ${formatBytes(bytes)}`;
  return new PairmillError("LIMIT_EXCEEDED", message, {
    hint: "write several smaller files, or write to a disk",
  });
}
