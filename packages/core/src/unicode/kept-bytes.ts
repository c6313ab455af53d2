// Carries bytes that are not UTF-8 through a string, as the lone surrogates U+DC80 to U+DCFF.
// Python calls this "surrogateescape".
import { charLength, decodeUtf8, encodeUtf8, validCodePointAt } from "./utf8.ts";

const FIRST_LOW_SURROGATE = 0xdc00;
const KEPT_BYTE = /[\udc80-\udcff]/gu;

export function decodeKeepingBytes(bytes: Uint8Array): string {
  let text = "";
  let start = 0;
  for (let at = 0; at < bytes.length; ) {
    if (validCodePointAt(bytes, at) >= 0) {
      at += charLength(bytes[at]);
    } else {
      text += decodeUtf8(bytes.subarray(start, at));
      text += String.fromCharCode(FIRST_LOW_SURROGATE + bytes[at]);
      start = ++at;
    }
  }
  return text + decodeUtf8(bytes.subarray(start));
}

export function encodeKeepingBytes(text: string): Uint8Array {
  // The result is no longer than this, which has three bytes for each kept one.
  const bytes = encodeUtf8(text);
  let [length, start] = [0, 0];
  const append = (end?: number): void => {
    const part = encodeUtf8(text.slice(start, end));
    bytes.set(part, length);
    length += part.length;
  };
  for (const { index } of text.matchAll(KEPT_BYTE)) {
    append(index);
    bytes[length++] = text.charCodeAt(index) - FIRST_LOW_SURROGATE;
    start = index + 1;
  }
  if (start === 0) return bytes;
  append();
  return bytes.slice(0, length);
}
