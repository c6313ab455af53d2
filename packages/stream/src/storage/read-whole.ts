/** All the chunks in one buffer. Each is copied as it comes, since its source may reuse it. */
export async function readWhole(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const copies: Buffer[] = [];
  for await (const chunk of chunks) copies.push(Buffer.from(chunk));
  return Buffer.concat(copies);
}
