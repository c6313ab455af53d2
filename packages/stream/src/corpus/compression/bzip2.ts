/// <reference path="./unbzip2-stream.d.ts" />

import { threadPacer } from "@pairmill/core/internal";
import { importOptional } from "../../storage/optional-dependency.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { cutShort, damaged, OUTPUT_BYTES } from "./codec.ts";

const BLOCK_UNIT_BYTES = 100_000;
/** A block has up to 900,000 symbols of up to 20 bits, and some tables. */
const MAX_BLOCK_BYTES = 2_400_000;

/** Drives the library a block at a time. Its own stream would hold any amount of output. */
export async function* decompress(
  chunks: AsyncIterable<Uint8Array>,
  location: string,
): AsyncGenerator<Uint8Array> {
  const { default: bzip2 } = await importOptional(
    "unbzip2-stream",
    "bzip2 files",
    () => import("unbzip2-stream/lib/bzip2.js"),
  );
  const source = new ByteReader(chunks);
  let input: Uint8Array;
  let bit = 0;
  const bits = (count: number | null): number => {
    const end = count === null ? (bit + 7) & ~7 : bit + count;
    if (end > 8 * input.length) throw new RangeError("no more input");
    let value = 0;
    for (; bit < end; bit++) value = (value << 1) | ((input[bit >> 3] >> (~bit & 7)) & 1);
    return value;
  };
  let output = new Uint8Array(OUTPUT_BYTES);
  let length = 0;
  const emit = (byte: number): void => {
    if (length === output.length) output = new Uint8Array(Buffer.concat([output], 2 * length));
    output[length++] = byte;
  };

  let work = new Int32Array(0);
  let checksum: number | null = null;
  try {
    for (input = await source.peek(MAX_BLOCK_BYTES); input.length > 0; ) {
      if (checksum === null && input[0] === 0) return await skipPadding(source, location);
      try {
        if (checksum === null) {
          const blockBytes = bzip2.header(bits) * BLOCK_UNIT_BYTES;
          if (work.length !== blockBytes) work = new Int32Array(blockBytes);
        }
        checksum = bzip2.decompress(bits, emit, work, work.length, checksum ?? 0);
      } catch (error) {
        if (error instanceof RangeError) throw cutShort(location, "bzip2");
        throw damaged(location, "bzip2", (error as Error).message);
      }
      yield output.subarray(0, length);
      length = 0;
      source.drop(bit >> 3);
      bit &= 7;
      await threadPacer.pause();
      input = await source.peek(MAX_BLOCK_BYTES);
    }
    if (checksum !== null) throw cutShort(location, "bzip2");
  } finally {
    await source.close();
  }
}

/** Tapes and some stores fill a file's last block with zeros. */
async function skipPadding(source: ByteReader, location: string): Promise<void> {
  for await (const chunk of source.rest()) {
    if (chunk.some(Boolean)) throw damaged(location, "bzip2", "other data follows its end");
  }
}
