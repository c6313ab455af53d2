/** A set of pairs of bytes, as one bit for each. Plain JSON. */
export type BytePairs = number[];

export function noBytePairs(): BytePairs {
  return new Array(1 << 11).fill(0);
}

export function addBytePair(pairs: BytePairs, left: number, right: number): void {
  pairs[(left << 3) | (right >> 5)] |= 1 << (right & 31);
}

export function hasBytePair(pairs: BytePairs, left: number, right: number): boolean {
  return ((pairs[(left << 3) | (right >> 5)] >> (right & 31)) & 1) === 1;
}

export function firstByteOf(codePoint: number): number {
  if (codePoint < 0x80) return codePoint;
  if (codePoint < 0x800) return 0xc0 | (codePoint >> 6);
  return codePoint < 0x10000 ? 0xe0 | (codePoint >> 12) : 0xf0 | (codePoint >> 18);
}

export function lastByteOf(codePoint: number): number {
  return codePoint < 0x80 ? codePoint : 0x80 | (codePoint & 0x3f);
}
