import type { Automaton } from "../automaton/compile-splits.ts";
import { createSafeCutTest } from "../automaton/safe-cuts.ts";
import { classOf, isSpace } from "../unicode/classes.ts";
import { CharClass, Stability } from "../unicode/kinds.ts";
import { type NormalForm, normalizeText, stabilityTable } from "../unicode/normalize.ts";
import { charLength, encodeUtf8, validCodePointAt, validCodePointBefore } from "../unicode/utf8.ts";
import { type BytePairs, firstByteOf, hasBytePair, lastByteOf } from "./byte-pairs.ts";
import { engineFor } from "./engine.ts";
import { Markers } from "./markers.ts";
import { type PatternName, type Splitting, splitsOf } from "./patterns.ts";
import type { WordSettings } from "./settings.ts";

const MAX_CHAR_BYTES = 4;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const UNKNOWN = -1;

export type CutTest = (bytes: Uint8Array, position: number) => boolean;

/** The test for splits of which nothing is known, so that a reader need not search at all. */
export const NO_CUTS: CutTest = () => false;

export interface CutSettings extends Splitting, Pick<WordSettings, "normalize" | "specials"> {
  /** For encoding long words: the bytes that some merge joins. Between others, a word may be cut too. */
  joinedBytes?: BytePairs;
}

/** How many bytes a cut test must see on each side of a position. */
export function cutContextBytes({ specials, normalize }: CutSettings): number {
  const chars = (normalize === null ? 1 : 2) * MAX_CHAR_BYTES;
  return specials.reduce((most, text) => Math.max(most, encodeUtf8(text).length), chars);
}

/**
 * Tells where a document may be cut in two without changing its words, whatever else it holds.
 * `bytes` is raw text, which need not be valid; beside a bad or partial character there is no cut.
 */
export function createCutTest(settings: CutSettings): CutTest {
  const { normalize, joinedBytes } = settings;
  const engine = engineFor(splitsOf(settings));
  if (engine.type === "none" || engine.type === "regexp") return NO_CUTS;
  const isSafe =
    engine.type === "rules"
      ? (left: number, right: number) => mustSplit(engine.pattern, left, right)
      : automatonTest(engine.automaton, joinedBytes);
  // Unlike the rules, a regex may tell a letter from what it becomes when a mark joins it.
  const fearsMarks = engine.type === "automaton" && normalize !== null;
  const specials = new Markers(settings.specials);
  const asciiCuts = new Int8Array(128 * 128).fill(UNKNOWN);

  const splitsInAscii = (left: number, right: number): boolean => {
    const pair = (left << 7) | right;
    if (asciiCuts[pair] === UNKNOWN) asciiCuts[pair] = Number(isSafe(left, right));
    return asciiCuts[pair] === 1;
  };

  const splitsBeyondAscii = (bytes: Uint8Array, position: number): boolean => {
    let left = validCodePointBefore(bytes, position);
    let right = validCodePointAt(bytes, position);
    if (left === UNKNOWN || right === UNKNOWN) return false;
    if (normalize !== null) {
      left = normalEdge(left, normalize, -1);
      right = normalEdge(right, normalize, 0);
    }
    return left !== UNKNOWN && right !== UNKNOWN && isSafe(left, right);
  };

  return (bytes, position) => {
    if (position <= 0 || position >= bytes.length) return false;
    const left = bytes[position - 1];
    const right = bytes[position];
    const splits =
      (left | right) < 0x80 ? splitsInAscii(left, right) : splitsBeyondAscii(bytes, position);
    if (!splits || specials.touches(bytes, position)) return false;
    return !fearsMarks || standsAlone(bytes, position + charLength(right), normalize);
  };
}

function automatonTest(
  automaton: Automaton,
  joinedBytes: BytePairs | undefined,
): (left: number, right: number) => boolean {
  const endsWord = createSafeCutTest(automaton);
  if (!joinedBytes) return endsWord;
  const keepsOtherWords = createSafeCutTest(automaton, { insideWords: true });
  return (left, right) =>
    hasBytePair(joinedBytes, lastByteOf(left), firstByteOf(right))
      ? endsWord(left, right)
      : keepsOtherWords(left, right);
}

/** Whether there is a character at `at`, and normalizing it leaves the one before as it is. */
function standsAlone(bytes: Uint8Array, at: number, form: NormalForm): boolean {
  const codePoint = at < bytes.length ? validCodePointAt(bytes, at) : UNKNOWN;
  return codePoint !== UNKNOWN && stabilityTable(form)[codePoint] < Stability.Reorders;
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
