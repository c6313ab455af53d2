import { isUtf8 } from "node:buffer";
import { bytesBetween } from "../../bytes/stored-bytes.ts";
import type { InputFile } from "../../files/input-file.ts";
import { scanLines } from "../../kernel/find-byte.ts";

/** Further into a file than this, an error would wait too long for its line number. */
const MAX_BYTES_TO_NUMBER = 4 * 1024 ** 3;

export const NEWLINE = 0x0a;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const TAB = 0x09;

/** What a blank line may hold: spaces, tabs, and the `\r` of a Windows line end. */
export function isBlank(byte: number): boolean {
  return byte === SPACE || byte === TAB || byte === RETURN;
}

/** White space, as JSON has it. */
export function isSpace(byte: number): boolean {
  return isBlank(byte) || byte === NEWLINE;
}

/** The start of the line that holds `bytes[at]`. */
export function lineStart(bytes: Buffer, at: number): number {
  return at === 0 ? 0 : bytes.lastIndexOf(NEWLINE, at - 1) + 1;
}

/** The end of the line that holds `bytes[at]`, after its newline. */
export function lineEnd(bytes: Buffer, at: number): number {
  return bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
}

/** The bounds of the lines that are not valid UTF-8. */
export function badLines(bytes: Buffer): [start: number, end: number][] {
  const lines: [number, number][] = [];
  if (isUtf8(bytes)) return lines;
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = lineEnd(bytes, start);
    if (!isUtf8(bytes.subarray(start, end))) lines.push([start, end]);
  }
  return lines;
}

export async function lineNumber(file: InputFile, byteOffset: number): Promise<number | undefined> {
  if (byteOffset > MAX_BYTES_TO_NUMBER) return undefined;
  let line = 1;
  for await (const chunk of bytesBetween(file, 0, byteOffset)) {
    line += scanLines(chunk, 0, chunk.length);
  }
  return line;
}
