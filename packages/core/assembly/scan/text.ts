// The text being scanned, and three bitmaps over it with one bit a byte:
//   boundaries  a document starts here (also set at the end of the text)
//   starts      a word starts here (likewise)
//   exceptions  the bit-parallel rules cannot decide this place; exceptions.ts does
import { allocate } from "../heap";
import { codePointAt, isContinuation } from "../utf8";

/** Bytes that one 64-bit mask describes. */
export const WINDOW: u32 = 64;

// The numbers of `CharClass` in src/unicode/kinds.ts.
export const UPPER: u32 = 1;
export const LOWER: u32 = 2;
export const CASELESS: u32 = 3;
export const MARK: u32 = 4;
export const NUMBER: u32 = 5;
export const BLANK: u32 = 6;
export const NEWLINE: u32 = 7;

/** Replaces the first byte of a removed word. It never occurs in UTF-8. */
export const REMOVED: u8 = 0xf8;

/** One class a code point; the host fills it. */
export const classTable: usize = allocate(0x110000);

export let text: usize = 0;
export let ends: usize = 0;
export let boundaries: usize = 0;
export let starts: usize = 0;
export let exceptions: usize = 0;

let textCapacity: u32 = 0;
let endsCapacity: u32 = 0;

export function reserveText(bytes: u32, documents: u32): void {
  // Outgrown buffers are lost, so grow by a factor.
  if (bytes >= textCapacity) {
    textCapacity = max(bytes + (bytes >> 3) + 1, textCapacity + (textCapacity >> 1));
    text = allocate(textCapacity + 2 * WINDOW);
    // The spare word in front takes what the first window hands to its predecessor.
    const bitmapBytes = (textCapacity >> 3) + 24;
    boundaries = allocate(bitmapBytes) + 8;
    starts = allocate(bitmapBytes) + 8;
    exceptions = allocate(bitmapBytes) + 8;
  }
  if (documents > endsCapacity) {
    endsCapacity = documents + (documents >> 1);
    ends = allocate(endsCapacity << 2);
  }
}

/** The mark is in the text, so that a cache of words cannot take the word for a kept one. */
export function removeWord(start: u32): void {
  store<u8>(text + start, REMOVED);
}

export function hasBit(bitmap: usize, position: u32): bool {
  return ((<u32>load<u8>(bitmap + (position >> 3)) >> (position & 7)) & 1) !== 0;
}

export function setBit(bitmap: usize, position: u32): void {
  const address = bitmap + (position >> 3);
  store<u8>(address, <u32>load<u8>(address) | (1 << (position & 7)));
}

export function clearBit(bitmap: usize, position: u32): void {
  const address = bitmap + (position >> 3);
  store<u8>(address, <u32>load<u8>(address) & ~(1 << (position & 7)));
}

export function charBefore(position: u32): u32 {
  do position--;
  while (isContinuation(text + position));
  return position;
}

export function charAfter(position: u32): u32 {
  do position++;
  while (isContinuation(text + position));
  return position;
}

// @inline
export function classAt(address: usize): u32 {
  return load<u8>(classTable + codePointAt(address));
}
