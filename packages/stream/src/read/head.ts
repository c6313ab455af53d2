/** How much of a file's start is looked at to tell its format and encoding. */
export const HEAD_BYTES = 4096;

/** Lets `read` see the head of a stream before it reads the stream, head included. */
export async function* withHead<T>(
  chunks: AsyncIterable<Uint8Array>,
  read: (head: Uint8Array, chunks: AsyncIterable<Uint8Array>) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const source = chunks[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  async function* again(): AsyncGenerator<Uint8Array> {
    yield* taken.splice(0);
    for (let next = await source.next(); !next.done; next = await source.next()) yield next.value;
  }
  try {
    let length = 0;
    while (length < HEAD_BYTES) {
      const next = await source.next();
      if (next.done) break;
      length += next.value.length;
      // The source may reuse a chunk's memory as soon as it is asked for another.
      taken.push(length < HEAD_BYTES ? new Uint8Array(next.value) : next.value);
    }
    yield* read(Buffer.concat(taken, Math.min(length, HEAD_BYTES)), again());
  } finally {
    await source.return?.();
  }
}
