import { ByteReader } from "./byte-reader.ts";

/** How much of a file's start is looked at to tell its format and encoding. */
export const HEAD_BYTES = 4096;

/** Lets `read` see the head of a stream before it reads the stream, head included. */
export async function* withHead<T>(
  chunks: AsyncIterable<Uint8Array>,
  read: (head: Uint8Array, chunks: AsyncIterable<Uint8Array>) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const source = new ByteReader(chunks);
  try {
    yield* read(Buffer.from(await source.peek(HEAD_BYTES)), source.rest());
  } finally {
    await source.close();
  }
}
