// Turns the scanned text into ids. The host describes the text as pieces, each with its end and
// the added token that follows it; `encode` replaces each end in bytes by its end in ids.

import { applyMerges } from "../bpe";
import { allocate } from "../heap";
import { dropsSpaces, isDropped, nextWords, textAddress, WORD_BOUNDS } from "../scan/scanner";
import { bucketOf, emitInline, hasKey, keyOf, recall, remember, VALUE } from "./cache";
import { spell } from "./symbols";
import { findWholeWord } from "./whole-words";

/** Words whose buckets are fetched together, so that their cache misses overlap. */
const GROUP: u32 = 128;
const KEYS = memory.data(GROUP * 16, 16);
const BUCKETS = memory.data(GROUP * 4, 4);
/** Keeps the loads that only fetch from being optimized away. */
const FETCHED = memory.data(4, 4);

let output: usize = 0;
let outputCapacity: u32 = 0;
let pieceEnds: usize = 0;
let pieceTokens: usize = 0;
let pieceCapacity: u32 = 0;
let nextPiece: u32 = 0;

export function reservePieces(bytes: u32, pieces: u32): void {
  if (bytes + pieces >= outputCapacity) {
    outputCapacity = max(bytes + pieces + 1, outputCapacity * 2);
    output = allocate((outputCapacity << 2) + 16);
  }
  if (pieces >= pieceCapacity) {
    pieceCapacity = max(pieces + 1, pieceCapacity * 2);
    pieceEnds = allocate(pieceCapacity << 2);
    pieceTokens = allocate(pieceCapacity << 2);
  }
}

export function outputAddress(): usize {
  return output;
}

export function pieceEndsAddress(): usize {
  return pieceEnds;
}

/** For each piece, the id plus one of the token after it, or 0. */
export function pieceTokensAddress(): usize {
  return pieceTokens;
}

/** Returns the number of ids. */
export function encode(pieces: u32): u32 {
  store<u32>(pieceEnds + (pieces << 2), u32.MAX_VALUE);
  nextPiece = 0;
  let out = closePieces(0, output);
  for (let words = nextWords(); words > 0; words = nextWords()) {
    for (let first: u32 = 0; first < words; first += GROUP) {
      const bounds = WORD_BOUNDS + (first << 2);
      const count = min(GROUP, words - first);
      fetchBuckets(bounds, count);
      out = encodeGroup(bounds, count, out);
    }
  }
  return <u32>(out - output) >> 2;
}

function fetchBuckets(bounds: usize, count: u32): void {
  const text = textAddress();
  for (let i: u32 = 0; i < count; i++) {
    const start = load<u32>(bounds + (i << 2));
    const key = inline.always(keyOf(text + start, load<u32>(bounds + (i << 2), 4) - start));
    v128.store(i << 4, key, KEYS);
    store<usize>(i << 2, inline.always(bucketOf(key)), BUCKETS);
  }
  let fetched: u32 = 0;
  for (let i: u32 = 0; i < count; i++) fetched |= load<u32>(load<usize>(i << 2, BUCKETS));
  store<u32>(FETCHED, fetched);
}

function encodeGroup(bounds: usize, count: u32, out: usize): usize {
  let pieceEnd = load<u32>(pieceEnds + (nextPiece << 2));
  for (let i: u32 = 0; i < count; i++) {
    const key = v128.load(i << 4, KEYS);
    const bucket = load<usize>(i << 2, BUCKETS);
    const end = load<u32>(bounds + (i << 2), 4);
    if (inline.always(hasKey(bucket, key)) && load<u32>(bucket, VALUE) !== 0) {
      out = inline.always(emitInline(v128.load(bucket, VALUE), out));
    } else {
      const start = load<u32>(bounds + (i << 2));
      out = encodeWord(bucket, key, textAddress() + start, end - start, out);
    }
    if (end === pieceEnd) {
      out = closePieces(end, out);
      pieceEnd = load<u32>(pieceEnds + (nextPiece << 2));
    }
  }
  return out;
}

function encodeWord(bucket: usize, key: v128, word: usize, length: u32, out: usize): usize {
  if (dropsSpaces && isDropped(word)) return out;
  const end = recall(bucket, key, word, length, out);
  if (end !== 0) return end;
  let count: u32 = 1;
  const whole = findWholeWord(key, word, length);
  if (whole >= 0) store<i32>(out, whole);
  else count = applyMerges(out, spell(word, length, out));
  remember(bucket, key, word, length, out, count);
  return out + (count << 2);
}

/** Finishes the pieces that end at `position`; all but the first are empty. */
function closePieces(position: u32, out: usize): usize {
  for (; load<u32>(pieceEnds + (nextPiece << 2)) === position; nextPiece++) {
    const token = load<u32>(pieceTokens + (nextPiece << 2));
    store<u32>(out, token - 1);
    if (token !== 0) out += 4;
    store<u32>(pieceEnds + (nextPiece << 2), <u32>(out - output) >> 2);
  }
  return out;
}
