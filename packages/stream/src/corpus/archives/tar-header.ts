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
  const field = head.subarray(CHECKSUM_AT, CHECKSUM_AT + CHECKSUM_BYTES);
  return sum === Number.parseInt(String.fromCharCode(...field), 8);
}
