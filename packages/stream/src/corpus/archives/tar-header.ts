export const BLOCK_BYTES = 512;

const CHECKSUM_AT = 148;
const CHECKSUM_BYTES = 8;

/** Old archives have no magic number, but every header holds the sum of its own bytes. */
export function hasTarHeader(head: Uint8Array): boolean {
  if (head.length < BLOCK_BYTES || !head.subarray(0, BLOCK_BYTES).includes(0)) return false;
  let sum = 0;
  for (let at = 0; at < BLOCK_BYTES; at++) {
    sum += at >= CHECKSUM_AT && at < CHECKSUM_AT + CHECKSUM_BYTES ? 0x20 : head[at];
  }
  return sum === numberAt(head, CHECKSUM_AT, CHECKSUM_BYTES);
}

/** In octal or, if the top bit is set, in base 256. */
export function numberAt(header: Uint8Array, start: number, length: number): number {
  const field = header.subarray(start, start + length);
  if (field[0] === 0x80) return field.subarray(1).reduce((value, byte) => 256 * value + byte, 0);
  return Number.parseInt(String.fromCharCode(...field), 8) || 0;
}
