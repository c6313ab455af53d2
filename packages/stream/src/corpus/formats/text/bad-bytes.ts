import { isUtf8 } from "node:buffer";

/** Where the bytes that are not UTF-8 start: one offset for each U+FFFD of `TextDecoder`. */
export function findBadBytes(bytes: Uint8Array): number[] {
  const starts: number[] = [];
  if (isUtf8(bytes)) return starts;
  for (let at = 0; at < bytes.length; ) {
    if (bytes[at] < 0x80) {
      at++;
      continue;
    }
    const length = sequenceLength(bytes, at);
    if (length !== promisedLength(bytes[at])) starts.push(at);
    at += length;
  }
  return starts;
}

/** The length of the character at `at`, or of as much of one as is there; at least 1. */
export function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  const promised = promisedLength(lead);
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (promised === 0 || !(bytes[at + 1] >= lowest && bytes[at + 1] <= highest)) return 1;
  let length = 2;
  while (length < promised && (bytes[at + length] & 0xc0) === 0x80) length++;
  return length;
}

/** 0 for a byte that starts no character beyond ASCII. */
function promisedLength(lead: number): number {
  if (lead < 0xc2 || lead > 0xf4) return 0;
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}
