// Turns the scanned text into ids. The host describes the text as pieces, each with its end and
// the added token that follows it; `encode` replaces each end in bytes by its end in ids.

import { allocate } from "../heap";
import { nextWords, textAddress, WORD_BOUNDS } from "../scan/scanner";
import { copyOver, countInline, idsInline, isInline } from "./cache";
import { MAX_SHORT_BYTES, sameBytes } from "./keys";
import { encodeAlone, GROUP, lookUp, VALUES } from "./look-up";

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
      lookUp(bounds, count);
      out = emitGroup(bounds, count, out);
    }
  }
  return <u32>(out - output) >> 2;
}

function emitGroup(bounds: usize, count: u32, out: usize): usize {
  let pieceEnd = load<u32>(pieceEnds + (nextPiece << 2));
  for (let i: u32 = 0; i < count; i++) {
    const value = VALUES + (i << 4);
    const end = load<u32>(bounds + (i << 2), 4);
    if (isInline(value)) {
      v128.store(out, inline.always(idsInline(value)));
      out += countInline(value) << 2;
    } else {
      const start = load<u32>(bounds + (i << 2));
      out += emitStored(value, textAddress() + start, end - start, out) << 2;
    }
    if (end === pieceEnd) {
      out = closePieces(end, out);
      pieceEnd = load<u32>(pieceEnds + (nextPiece << 2));
    }
  }
  return out;
}

/** Writes the ids of a value that is not inline, and returns their number. */
function emitStored(value: usize, word: usize, length: u32, out: usize): u32 {
  const count = load<u32>(value, 8);
  // The word was too long to cache, or only shares its hash with the one that is cached.
  if (count === 0 || (length > MAX_SHORT_BYTES && !sameBytes(word, load<u32>(value, 12), length))) {
    return encodeAlone(word, length, out);
  }
  copyOver(out, load<u32>(value, 4), count << 2);
  return count;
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
