export const NEWLINE = 0x0a;

/** What a blank line may hold: spaces, tabs, and the `\r` of a Windows line end. */
export function isBlank(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === 0x0d;
}

/** The start of the line that holds `bytes[at]`. */
export function lineStart(bytes: Buffer, at: number): number {
  return at === 0 ? 0 : bytes.lastIndexOf(NEWLINE, at - 1) + 1;
}

/** The end of the line that holds `bytes[at]`, after its newline. */
export function lineEnd(bytes: Buffer, at: number): number {
  return bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
}
