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
