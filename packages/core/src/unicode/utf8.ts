const encoder = new TextEncoder();
// Left to itself, TextDecoder drops a leading U+FEFF.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Half a surrogate pair becomes U+FFFD. */
export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Keeps a leading U+FEFF. Invalid bytes become U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** Where the character that holds the byte at `at` starts, in valid UTF-8. */
export function charStart(text: Uint8Array, at: number): number {
  while (isContinuation(text[at])) at--;
  return at;
}

/** The bytes in the character that starts with `lead`. */
export function charLength(lead: number): number {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** The code point that starts at `at`, in valid UTF-8. */
export function codePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0x80) return lead;
  const second = bytes[at + 1] & 0x3f;
  if (lead < 0xe0) return ((lead & 0x1f) << 6) | second;
  const third = bytes[at + 2] & 0x3f;
  if (lead < 0xf0) return ((lead & 0x0f) << 12) | (second << 6) | third;
  return ((lead & 0x07) << 18) | (second << 12) | (third << 6) | (bytes[at + 3] & 0x3f);
}

const SMALLEST_OF_LENGTH = [0, 0, 0x80, 0x800, 0x10000];

/** The code point that starts at `at`, or -1 if no whole, valid character does. */
export function validCodePointAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0x80) return lead;
  const length = charLength(lead);
  if (lead < 0xc2 || lead > 0xf4 || at + length > bytes.length) return -1;
  for (let i = 1; i < length; i++) if (!isContinuation(bytes[at + i])) return -1;
  const codePoint = codePointAt(bytes, at);
  const isSurrogate = codePoint >= 0xd800 && codePoint < 0xe000;
  if (isSurrogate || codePoint > 0x10ffff || codePoint < SMALLEST_OF_LENGTH[length]) return -1;
  return codePoint;
}

/** The code point that ends just before `end`, or -1 if no whole, valid character does. */
export function validCodePointBefore(bytes: Uint8Array, end: number): number {
  let start = end - 1;
  while (start > 0 && start > end - 4 && isContinuation(bytes[start])) start--;
  return start + charLength(bytes[start]) === end ? validCodePointAt(bytes, start) : -1;
}

export function hasBytesAt(bytes: Uint8Array, at: number, wanted: Uint8Array): boolean {
  for (let i = 0; i < wanted.length; i++) if (bytes[at + i] !== wanted[i]) return false;
  return true;
}
