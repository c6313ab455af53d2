// The rules that need to look far ahead or to count, applied one place at a time, left to right.
import {
  boundaries,
  CASELESS,
  charAfter,
  charBefore,
  classAt,
  clearBit,
  exceptions,
  hasBit,
  LOWER,
  MARK,
  NUMBER,
  setBit,
  starts,
  text,
  UPPER,
  WINDOW,
} from "./text";

const APOSTROPHE: u8 = 0x27;
const LOWER_CASE_BIT: u32 = 0x20;
// Two bytes each, as a little-endian load sees them.
const RE: u32 = 0x6572;
const VE: u32 = 0x6576;
const LL: u32 = 0x6c6c;
const LONG_S: u32 = 0xbfc5;

/** With `suffixes`, a contraction belongs to the word before it. */
export function applyExceptions(windows: u32, anyCase: bool, suffixes: bool, maxDigits: u32): void {
  let contractionEnd: u32 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    for (let bits = load<u64>(exceptions + (window << 3)); bits; bits &= bits - 1) {
      const position = window * WINDOW + <u32>ctz(bits);
      if (load<u8>(text + position) !== APOSTROPHE) {
        if (classAt(text + position) === NUMBER) splitNumber(position, maxDigits);
        else if (capitalStartsWord(position)) setBit(starts, position);
      } else if (!suffixes || position !== contractionEnd) {
        const letters = contractionBytes(position + 1, anyCase);
        if (letters === 0) continue;
        contractionEnd = position + 1 + letters;
        for (let i = suffixes ? position : position + 1; i < contractionEnd; i++)
          clearBit(starts, i);
        setBit(starts, contractionEnd);
      }
    }
  }
}

/** The bytes of `s|t|re|ve|m|ll|d` at this position, or 0. */
function contractionBytes(position: u32, anyCase: bool): u32 {
  if (hasBit(boundaries, position)) return 0;
  const bytes = <u32>load<u16>(text + position);
  const two = anyCase ? bytes | (LOWER_CASE_BIT * 0x101) : bytes;
  const one = two & 0xff;
  if (one === 0x73 || one === 0x74 || one === 0x6d || one === 0x64) return 1;
  if (hasBit(boundaries, position + 1)) return 0;
  return two === RE || two === VE || two === LL || (anyCase && bytes === LONG_S) ? 2 : 0;
}

/** `\p{N}{1,2}` or `\p{N}{1,3}` */
function splitNumber(position: u32, maxDigits: u32): void {
  let digits: u32 = 0;
  do {
    if (digits++ === maxDigits) {
      setBit(starts, position);
      digits = 1;
    }
    position = charAfter(position);
  } while (classAt(text + position) === NUMBER && !hasBit(boundaries, position));
}

/**
 * For o200k, a capital after a caseless letter or a mark. A word is capitals and then small letters,
 * and caseless ones pass for either. So it ends here if it has had a small letter, or if only
 * capitals are left: `中Ab` is one word, while `a中Ab` and `中AB` are two.
 */
function capitalStartsWord(capital: u32): bool {
  let position = capital;
  do {
    position = charBefore(position);
    const charClass = classAt(text + position);
    if (charClass === LOWER) return true;
    if (charClass !== CASELESS && charClass !== MARK) break;
  } while (!hasBit(starts, position));

  for (
    position = charAfter(capital);
    !hasBit(boundaries, position);
    position = charAfter(position)
  ) {
    const charClass = classAt(text + position);
    if (charClass !== UPPER)
      return charClass !== LOWER && charClass !== CASELESS && charClass !== MARK;
  }
  return true;
}
