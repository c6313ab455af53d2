// Each pattern as arithmetic on masks: where do words start in this window? Bit i is byte i, so a
// left shift looks at the byte before. `joined` is clear where a document starts, and keeps
// documents from seeing each other. Variables named `last…` hold the previous window's masks.
import { APOSTROPHE, CONTINUATION, plane, planesOf, SLASH, SPACE } from "./classify";
import {
  BLANK,
  boundaries,
  CASELESS,
  charBefore,
  clearBit,
  exceptions,
  hasBit,
  LOWER,
  MARK,
  NEWLINE,
  NUMBER,
  setBit,
  starts,
  UPPER,
  WINDOW,
} from "./text";

/** The bytes that follow a byte of `mask` in the same document. */
// @inline
function after(mask: u64, last: u64, joined: u64): u64 {
  return ((mask << 1) | (last >> 63)) & joined;
}

/** Extends each seed to the end of its run, by the carry of an addition. */
// @inline
function fill(seeds: u64, runs: u64): u64 {
  return (((runs + seeds) ^ runs) & runs) | seeds;
}

/** `\s+(?!\S)`: stores `found`, with a start at the character before each of `followers`. */
// @inline
function storeStarts(window: u32, found: u64, followers: u64, afterWide: u64): void {
  const address = starts + (window << 3);
  const narrow = followers & ~afterWide;
  store<u64>(address, found | (narrow >> 1));
  store<u64>(address - 8, load<u64>(address - 8) | (narrow << 63));
  for (let wide = followers & afterWide; wide; wide &= wide - 1) {
    setBit(starts, charBefore(window * WINDOW + <u32>ctz(wide)));
  }
}

export function markWhitespace(windows: u32): void {
  let lastWhite: u64 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    const planes = planesOf(window, windows);
    const joined = ~load<u64>(boundaries + (window << 3));
    const white = plane(planes, BLANK) | plane(planes, NEWLINE);
    store<u64>(starts + (window << 3), ~joined | (white ^ after(white, lastWhite, joined)));
    lastWhite = white;
  }
}

/** A word is a run of one kind of character, with the space before it. */
export function markGpt2(windows: u32): void {
  let lastLetter: u64 = 0;
  let lastNumber: u64 = 0;
  let lastWhite: u64 = 0;
  let lastSpace: u64 = 0;
  let lastContinuation: u64 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    const planes = planesOf(window, windows);
    const joined = ~load<u64>(boundaries + (window << 3));
    const letter = plane(planes, UPPER) | plane(planes, LOWER) | plane(planes, CASELESS);
    const number = plane(planes, NUMBER);
    const white = plane(planes, BLANK) | plane(planes, NEWLINE);
    const space = plane(planes, SPACE);
    const continuation = plane(planes, CONTINUATION);

    const afterWhite = after(white, lastWhite, joined);
    const change =
      (letter ^ after(letter, lastLetter, joined)) |
      (number ^ after(number, lastNumber, joined)) |
      (white ^ afterWhite);
    const found = ~joined | (change & ~after(space, lastSpace, joined));
    storeStarts(window, found, afterWhite & ~white, after(continuation, lastContinuation, joined));
    store<u64>(exceptions + (window << 3), found & plane(planes, APOSTROPHE));

    lastLetter = letter;
    lastNumber = number;
    lastWhite = white;
    lastSpace = space;
    lastContinuation = continuation;
  }
}

/**
 * cl100k and its descendants. With one digit a word it is qwen2. `cased` makes it o200k, where
 * marks are letters, capitals start words, contractions are suffixes and slashes join line ends.
 * Without `contractions` that is tekken.
 */
// @inline
export function markCl100k(windows: u32, cased: bool, maxDigits: u32, contractions: bool): void {
  const singleDigits = maxDigits === 1;
  let lastLetter: u64 = 0;
  let lastLower: u64 = 0;
  let lastUncased: u64 = 0;
  let lastNumber: u64 = 0;
  let lastBlank: u64 = 0;
  let lastSpace: u64 = 0;
  let lastBreak: u64 = 0;
  let lastIndent: u64 = 0;
  let lastPunctuation: u64 = 0;
  let lastPrefix: u64 = 0;
  let lastTail: u64 = 0;
  let lastContinuation: u64 = 0;
  for (let window: u32 = 0; window < windows; window++) {
    const planes = planesOf(window, windows);
    const joined = ~load<u64>(boundaries + (window << 3));
    const upper = plane(planes, UPPER);
    const lower = plane(planes, LOWER);
    const number = plane(planes, NUMBER);
    const blank = plane(planes, BLANK);
    const newline = plane(planes, NEWLINE);
    const space = plane(planes, SPACE);
    const continuation = plane(planes, CONTINUATION);
    const tailRuns = (cased ? newline | plane(planes, SLASH) : newline) & joined;

    let mark: u64 = cased ? plane(planes, MARK) : 0;
    let letter: u64 = 0;
    /** `[\r\n]*`: line ends that belong to the punctuation before them. */
    let tail: u64 = 0;
    let punctuation: u64 = 0;
    let punctuationStart: u64 = 0;
    /** The first character of a word of punctuation; if letters follow, they join it. */
    let prefix: u64 = 0;
    while (true) {
      letter = upper | lower | plane(planes, CASELESS) | mark;
      const other = ~(letter | number | blank | newline);
      tail = fill(
        (newline & after(other, lastPunctuation, joined)) | ((lastTail >> 63) & tailRuns),
        tailRuns,
      );
      punctuation = other & ~tail;
      punctuationStart =
        punctuation & ~after(punctuation | space, lastPunctuation | lastSpace, joined);
      prefix =
        punctuationStart | fill(after(punctuationStart, lastPrefix, continuation), continuation);
      // A mark deep in punctuation is punctuation. That changes what follows, so the loop repeats.
      const symbolMarks =
        mark & after(punctuation & ~prefix, lastPunctuation & ~lastPrefix, joined);
      if (!symbolMarks) break;
      mark &= ~fill(symbolMarks & -symbolMarks, mark & joined);
    }

    const lineBreak = newline & ~tail;
    const white = blank | lineBreak;
    const indentStart = blank & after(lineBreak, lastBreak, joined);
    const numberStart = number & ~after(number, lastNumber, joined);
    let found =
      ~joined |
      punctuationStart |
      indentStart |
      (singleDigits ? number & ~continuation : numberStart);
    found |= white & ~after(white, lastBlank | lastBreak, joined);
    found |= letter & ~after(letter | blank | prefix, lastLetter | lastBlank | lastPrefix, joined);
    if (cased) found |= upper & after(lower, lastLower, joined);
    storeStarts(
      window,
      found,
      after(blank, lastBlank, joined) & ~white,
      after(continuation, lastContinuation, joined),
    );

    // `\s*[\r\n]+`: an indent does not start a word if another line end follows it.
    const indent = fill(indentStart | ((lastIndent >> 63) & blank & joined), blank & joined);
    for (let ends = newline & after(indent, lastIndent, joined); ends; ends &= ends - 1) {
      clearStartBefore(window * WINDOW + <u32>ctz(ends));
    }

    const uncased = plane(planes, CASELESS) | mark;
    const apostrophe = contractions ? plane(planes, APOSTROPHE) : 0;
    let undecided = apostrophe & (cased ? after(letter, lastLetter, joined) : punctuationStart);
    if (cased) undecided |= upper & after(uncased, lastUncased, joined);
    // Numbers of more bytes than `maxDigits`, or too near the window's end to tell.
    if (!singleDigits)
      undecided |= numberStart & ~((~number >> 1) | (~number >> 2) | (~number >> maxDigits));
    store<u64>(exceptions + (window << 3), undecided);

    lastLetter = letter;
    lastLower = lower;
    lastUncased = uncased;
    lastNumber = number;
    lastBlank = blank;
    lastSpace = space;
    lastBreak = lineBreak;
    lastIndent = indent;
    lastPunctuation = punctuation;
    lastPrefix = prefix;
    lastTail = tail;
    lastContinuation = continuation;
  }
}

function clearStartBefore(position: u32): void {
  do position--;
  while (!hasBit(starts, position));
  clearBit(starts, position);
}
