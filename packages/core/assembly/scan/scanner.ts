// Splits documents into words. The host reserves room, copies in the text (valid UTF-8) and the
// documents' ends, and calls `scan`; kernel code then reads the words with `nextWords`.

import { markByAutomaton } from "./automaton";
import { applyExceptions } from "./exceptions";
import { markNeighbours, splitsByNeighbours } from "./neighbours";
import { markCl100k, markGpt2, markWhitespace } from "./rules";
import {
  BLANK,
  boundaries,
  classAt,
  classTable,
  ends,
  REMOVED,
  setBit,
  starts,
  text,
  WINDOW,
} from "./text";

export { linkAutomaton, reserveAutomaton } from "./automaton";
export { removeWord, reserveText } from "./text";

// Indexes of `SCANNED_PATTERNS` in src/words/patterns.ts. Under any other, a document is one word.
const O200K = 0;
const CL100K = 1;
const QWEN2 = 2;
const GPT2 = 3;
const WHITESPACE = 4;
const TEKKEN = 5;
/** In place of an index, for splits that are compiled to tables. */
const AUTOMATON = -2;

export const MAX_WORDS: u32 = 1024;
/** Offsets into the text, as u32: word i runs from bound i to bound i + 1. Three are spare. */
export const WORD_BOUNDS = memory.data((MAX_WORDS + 4) << 2, 64);

/** Whether some of the words are removed; see `isDropped`. */
export let dropsSpaces = false;

let pattern = 0;
let maxDigits: u32 = 0;
let windows: u32 = 0;
let nextWindow: u32 = 0;
let lastBound: u32 = 0;

/** Returns the address of the class table, for the host to fill. */
export function initScanner(patternIndex: i32, digits: u32, removes: bool): usize {
  pattern = patternIndex;
  maxDigits = digits;
  dropsSpaces = removes;
  return classTable;
}

export function textAddress(): usize {
  return text;
}

export function endsAddress(): usize {
  return ends;
}

export function scan(length: u32, documents: u32): void {
  windows = length / WINDOW + 1;
  memory.fill(text + length, 0, WINDOW + 4);
  memory.fill(boundaries, 0, windows << 3);
  setBit(boundaries, 0);
  for (let i: u32 = 0; i < documents; i++) setBit(boundaries, load<u32>(ends + (i << 2)));

  const cased = pattern === O200K || pattern === TEKKEN;
  if (cased) markCl100k(windows, true, maxDigits, pattern === O200K);
  else if (pattern === CL100K || pattern === QWEN2) markCl100k(windows, false, maxDigits, true);
  else if (pattern === GPT2) markGpt2(windows);
  else if (pattern === WHITESPACE) markWhitespace(windows);
  else if (splitsByNeighbours) markNeighbours(windows);
  else memory.copy(starts, boundaries, windows << 3);
  if (pattern === AUTOMATON) markByAutomaton(length);
  else if (cased || <u32>pattern <= <u32>GPT2)
    applyExceptions(windows, pattern !== GPT2, cased, maxDigits);

  // Leave only the ends of words: one at the end of the text, none at 0 and none in the padding.
  setBit(starts, length);
  const last = starts + ((windows - 1) << 3);
  store<u64>(last, load<u64>(last) & (((<u64>2) << (length % WINDOW)) - 1));
  store<u64>(starts, load<u64>(starts) & ~1);
  nextWindow = 0;
  lastBound = 0;
}

/** Puts the bounds of the next words at `WORD_BOUNDS`, and returns how many words; 0 at the end. */
export function nextWords(): u32 {
  store<u32>(WORD_BOUNDS, lastBound);
  let count: u32 = 0;
  let window = nextWindow;
  for (; window < windows && count <= MAX_WORDS - WINDOW; window++) {
    let bits = load<u64>(starts + (window << 3));
    let out = WORD_BOUNDS + 4 + (count << 2);
    count += <u32>popcnt(bits);
    // Writing too many bounds costs less than a branch on each.
    bits = writeEightBounds(out, window * WINDOW, bits);
    do {
      out += 32;
      bits = writeEightBounds(out, window * WINDOW, bits);
    } while (bits);
  }
  nextWindow = window;
  lastBound = load<u32>(WORD_BOUNDS + (count << 2));
  return count;
}

// @inline
function writeEightBounds(out: usize, base: u32, bits: u64): u64 {
  bits = writeBound(out + 4, base, writeBound(out, base, bits));
  bits = writeBound(out + 12, base, writeBound(out + 8, base, bits));
  bits = writeBound(out + 20, base, writeBound(out + 16, base, bits));
  return writeBound(out + 28, base, writeBound(out + 24, base, bits));
}

// @inline
function writeBound(out: usize, base: u32, bits: u64): u64 {
  store<u32>(out, base + <u32>ctz(bits));
  return bits & (bits - 1);
}

/** When `dropsSpaces`: whether the word at this address is removed. */
export function isDropped(address: usize): bool {
  return pattern === WHITESPACE ? classAt(address) >= BLANK : load<u8>(address) === REMOVED;
}
