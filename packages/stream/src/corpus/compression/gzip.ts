import type { Transform } from "node:stream";
import { createGunzip, createInflateRaw, type Zlib } from "node:zlib";
import { cutShort, type Decompress, damaged, OUTPUT_BYTES } from "./codec.ts";

const OPTIONS = { chunkSize: OUTPUT_BYTES, highWaterMark: 2 * OUTPUT_BYTES };

export const decompress: Decompress = (chunks, location) =>
  inflate(chunks, createGunzip(OPTIONS), location, "gzip");

/** A member of a zip file. Most are small, and then so is the buffer. */
export function inflateRaw(
  chunks: AsyncIterable<Uint8Array>,
  location: string,
  size: number,
): AsyncIterable<Uint8Array> {
  const chunkSize = Math.min(OUTPUT_BYTES, size + 64);
  return inflate(chunks, createInflateRaw({ ...OPTIONS, chunkSize }), location, "deflate");
}

/** zlib works in a thread of Node's pool, on the next piece while the caller has this one. */
async function* inflate(
  chunks: AsyncIterable<Uint8Array>,
  zlib: Transform & Zlib,
  location: string,
  codec: string,
): AsyncGenerator<Uint8Array> {
  let wake = (): void => {};
  for (const event of ["readable", "end", "error"]) zlib.on(event, () => wake());
  async function* outputUntil(isDone: () => boolean): AsyncGenerator<Uint8Array> {
    while (!zlib.errored && !isDone()) {
      const output: Buffer | null = zlib.read();
      if (output) yield output;
      else if (!isDone()) await new Promise<void>((resolve) => (wake = resolve));
    }
    const error: NodeJS.ErrnoException | null = zlib.errored;
    if (error?.code === "Z_BUF_ERROR") throw cutShort(location, codec);
    if (error) throw damaged(location, codec, error);
  }

  let given = 0;
  try {
    for await (const chunk of chunks) {
      const before = zlib.bytesWritten;
      let isTaken = before < given;
      given += chunk.length;
      if (!isTaken) {
        zlib.write(chunk, () => {
          isTaken = true;
          wake();
        });
      }
      yield* outputUntil(() => isTaken || zlib.readableEnded);
      // At a zero after a member zlib stops without a word, whatever may follow the padding.
      if (chunk.subarray(zlib.bytesWritten - before).some((byte) => byte !== 0)) {
        throw damaged(location, codec, "other data follows its end");
      }
    }
    zlib.end();
    yield* outputUntil(() => zlib.readableEnded);
  } finally {
    zlib.destroy();
  }
}
