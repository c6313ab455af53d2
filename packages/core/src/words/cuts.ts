import { classOf, isSpace } from "../unicode/classes.ts";
import { CharClass, Stability } from "../unicode/kinds.ts";
import { type NormalForm, normalizeText, stabilityTable } from "../unicode/normalize.ts";
import { encodeUtf8, validCodePointAt, validCodePointBefore } from "../unicode/utf8.ts";
import { Markers } from "./markers.ts";
import { builtInOf, type PatternName, type Splitting, splitsOf } from "./patterns.ts";
import type { WordSettings } from "./settings.ts";

const MAX_CHAR_BYTES = 4;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const UNKNOWN = -1;

export type CutTest = (bytes: Uint8Array, position: number) => boolean;

export type CutSettings = Splitting & Pick<WordSettings, "normalize" | "specials">;

/** How many bytes a cut test must see on each side of a position. */
export function cutContextBytes({ specials }: CutSettings): number {
  return specials.reduce((most, text) => Math.max(most, encodeUtf8(text).length), MAX_CHAR_BYTES);
}

/**
 * Tells where a document may be cut in two without changing its words, whatever else it holds.
 * `bytes` is raw text, which need not be valid; beside a bad or partial character there is no cut.
 */
export function createCutTest(settings: CutSettings): CutTest {
  const { normalize } = settings;
  const pattern = builtInOf(splitsOf(settings))?.pattern;
  if (pattern === undefined) return () => false;
  const specials = new Markers(settings.specials);
  const asciiCuts = new Uint8Array(128 * 128);
  for (let pair = 0; pair < asciiCuts.length; pair++) {
    asciiCuts[pair] = Number(mustSplit(pattern, pair >> 7, pair & 127));
  }

  const splitsBeyondAscii = (bytes: Uint8Array, position: number): boolean => {
    let left = validCodePointBefore(bytes, position);
    let right = validCodePointAt(bytes, position);
    if (left === UNKNOWN || right === UNKNOWN) return false;
    if (normalize !== null) {
      left = normalEdge(left, normalize, -1);
      right = normalEdge(right, normalize, 0);
    }
    return left !== UNKNOWN && right !== UNKNOWN && mustSplit(pattern, left, right);
  };

  return (bytes, position) => {
    if (position <= 0 || position >= bytes.length) return false;
    const left = bytes[position - 1];
    const right = bytes[position];
    const splits =
      (left | right) < 0x80
        ? asciiCuts[(left << 7) | right] === 1
        : splitsBeyondAscii(bytes, position);
    return splits && !specials.touches(bytes, position);
  };
}

/**
 * The first (0) or last (-1) character of a character's normal form, or UNKNOWN if that depends on
 * what precedes it. Marks that follow may still join it, but a letter stays a letter and a symbol
 * a symbol.
 */
function normalEdge(codePoint: number, form: NormalForm, edge: 0 | -1): number {
  const stability = stabilityTable(form)[codePoint];
  if (stability >= Stability.Reorders) return UNKNOWN;
  if (stability !== Stability.Changes) return codePoint;
  const chars = [...normalizeText(String.fromCodePoint(codePoint), form)];
  return chars.at(edge)?.codePointAt(0) ?? UNKNOWN;
}

/** Whether a word always ends between two characters, and the words before it never look past. */
function mustSplit(pattern: PatternName, left: number, right: number): boolean {
  const before = classOf(left);
  const after = classOf(right);
  if (pattern === "whitespace") return isSpace(before) || isSpace(after);
  if (isSpace(before)) {
    // gpt2 holds back a run's last space if text follows; o200k joins "/" to "!\n".
    return before === CharClass.Newline && pattern !== "gpt2" && !isSpace(after) && right !== SLASH;
  }
  if (after === CharClass.Blank) return true;
  if (after === CharClass.Newline && pattern === "gpt2") return true;
  // Other patterns join newlines to punctuation, and a mark may be part of punctuation.
  if (!isLetter(before) && before !== CharClass.Number) return false;
  if (after === CharClass.Newline) return true;
  if (after === CharClass.Other) return right !== APOSTROPHE;
  return isLetter(before) ? after === CharClass.Number : isLetter(after);
}

function isLetter(charClass: CharClass): boolean {
  return charClass >= CharClass.Upper && charClass <= CharClass.Caseless;
}
