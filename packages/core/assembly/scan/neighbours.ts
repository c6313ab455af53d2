// Ends a word between two characters that no piece of SentencePiece may hold side by side. It is
// `mayJoin` of src/sentencepiece/characters.ts, on sixteen places at a time.
import { equals, splat } from "./classify";
import { boundaries, classAt, classTable, starts, text, WINDOW } from "./text";

const INHERITED = 1;
const SPACE = 254;
const ALONE = 255;

/**
 * The class of each byte of a window, after that of the byte before it. Of a wide character only
 * the first and last byte have one, and the last may lie past the window.
 */
const CLASSES = memory.data(16 + WINDOW + 16, 16) + 16;

export let splitsByNeighbours = false;

/** Makes the scanner split this way. Returns the address of the class table, for the host to fill. */
export function splitByNeighbours(): usize {
  splitsByNeighbours = true;
  return classTable;
}

export function markNeighbours(windows: u32): void {
  let wideClass: u32 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    const address = text + window * WINDOW;
    store<u8>(CLASSES - 1, load<u8>(CLASSES + WINDOW - 1));
    let wide: u64 = 0;
    let continuation: u64 = 0;
    for (let at: u32 = 0; at < WINDOW; at += 16) {
      const bytes = v128.load(address + at);
      v128.store(CLASSES + at, asciiClasses(bytes));
      wide |= (<u64>i8x16.bitmask(bytes)) << at;
      continuation |= (<u64>i8x16.bitmask(i8x16.lt_s(bytes, splat(-64)))) << at;
    }
    if (continuation & 1) store<u8>(CLASSES + <usize>ctz(~continuation) - 1, wideClass);
    for (let leads = wide & ~continuation; leads; leads &= leads - 1) {
      const at = <usize>ctz(leads);
      const length = clz(~((<u32>load<u8>(address + at)) << 24));
      wideClass = classAt(address + at);
      store<u8>(CLASSES + at, wideClass);
      store<u8>(CLASSES + at + length - 1, wideClass);
    }
    let ends: u64 = 0;
    for (let at: u32 = 0; at < WINDOW; at += 16) {
      const apart = areApart(v128.load(CLASSES + at - 1), v128.load(CLASSES + at));
      ends |= (<u64>i8x16.bitmask(apart)) << at;
    }
    const offset = window << 3;
    store<u64>(starts + offset, load<u64>(boundaries + offset) | (ends & ~continuation));
  }
}

/** A swizzle looks up sixteen classes, and gives 0 for any byte outside them. */
// @inline
function asciiClasses(bytes: v128): v128 {
  let classes = i8x16.swizzle(v128.load(classTable), bytes);
  for (let first: u32 = 16; first < 128; first += 16) {
    bytes = i8x16.sub(bytes, splat(16));
    classes = v128.or(classes, i8x16.swizzle(v128.load(classTable + first), bytes));
  }
  return classes;
}

// @inline
function areApart(left: v128, right: v128): v128 {
  const inherits = v128.or(equals(left, INHERITED), equals(right, INHERITED));
  const isOneScript = v128.andnot(v128.or(i8x16.eq(left, right), inherits), equals(right, SPACE));
  const joins = v128.or(equals(left, SPACE), isOneScript);
  return v128.or(v128.not(joins), v128.or(equals(left, ALONE), equals(right, ALONE)));
}
