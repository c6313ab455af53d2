import { createHash } from "node:crypto";
import { storageFor } from "../../storage/storage-for.ts";
import { type InputFile, isPipe } from "./input-file.ts";

const BLOCK_BYTES = 4096;

/**
 * A hash of a file's first, middle and last 4 KiB. With its path and size, this tells a copy from
 * another file on any machine, without reading it all. A pipe has none.
 */
export async function fingerprintOf(file: InputFile): Promise<string> {
  if (isPipe(file)) return "";
  const { location, size } = file;
  const isSmall = size <= 3 * BLOCK_BYTES;
  const starts = isSmall ? [0] : [0, Math.floor((size - BLOCK_BYTES) / 2), size - BLOCK_BYTES];
  const hash = createHash("sha256");
  for (const start of starts) {
    const end = isSmall ? size : start + BLOCK_BYTES;
    for await (const chunk of storageFor(location).get(location, start, end, undefined, file))
      hash.update(chunk);
  }
  return hash.digest("hex").slice(0, 24);
}
