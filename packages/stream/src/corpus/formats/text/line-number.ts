import { bytesBetween } from "../../bytes/stored-bytes.ts";
import type { InputFile } from "../../files/input-file.ts";
import { scanLines } from "../../kernel/find-byte.ts";

/** Further into a file than this, an error would wait too long for its line number. */
const MAX_BYTES_TO_NUMBER = 4 * 1024 ** 3;

export async function lineNumber(file: InputFile, byteOffset: number): Promise<number | undefined> {
  if (byteOffset > MAX_BYTES_TO_NUMBER) return undefined;
  let line = 1;
  for await (const chunk of bytesBetween(file, 0, byteOffset)) {
    line += scanLines(chunk, 0, chunk.length);
  }
  return line;
}
