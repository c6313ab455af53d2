// Turns the scanned text into ids. The host describes the text as chunks, each with its end and
// the added token that follows it; `encode` replaces each end in bytes by its end in ids.

import { allocate } from "../heap";
import { nextWords, textAddress, WORD_BOUNDS } from "../scan/scanner";
import { copyVectors, countInline, idsInline, isInline } from "./cache";
import { MAX_SHORT_BYTES, sameBytes } from "./keys";
import { encodeUncached, GROUP, lookUp, VALUES } from "./look-up";

let output: usize = 0;
let outputCapacity: u32 = 0;
let chunkEnds: usize = 0;
let chunkTokens: usize = 0;
let chunkCapacity: u32 = 0;
let nextChunk: u32 = 0;

export function reserveChunks(bytes: u32, chunks: u32): void {
  if (bytes + chunks >= outputCapacity) {
    outputCapacity = max(bytes + chunks + 1, outputCapacity * 2);
    output = allocate((outputCapacity << 2) + 16);
  }
  if (chunks >= chunkCapacity) {
    chunkCapacity = max(chunks + 1, chunkCapacity * 2);
    chunkEnds = allocate(chunkCapacity << 2);
    chunkTokens = allocate(chunkCapacity << 2);
  }
}

export function outputAddress(): usize {
  return output;
}

export function chunkEndsAddress(): usize {
  return chunkEnds;
}

/** For each chunk, the id plus one of the token after it, or 0. */
export function chunkTokensAddress(): usize {
  return chunkTokens;
}

/** Returns the number of ids. */
export function encode(chunks: u32): u32 {
  store<u32>(chunkEnds + (chunks << 2), u32.MAX_VALUE);
  nextChunk = 0;
  let out = closeChunks(0, output);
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
  let chunkEnd = load<u32>(chunkEnds + (nextChunk << 2));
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
    if (end === chunkEnd) {
      out = closeChunks(end, out);
      chunkEnd = load<u32>(chunkEnds + (nextChunk << 2));
    }
  }
  return out;
}

/** Writes the ids of a value that is not inline, and returns their number. */
function emitStored(value: usize, word: usize, length: u32, out: usize): u32 {
  const count = load<u32>(value, 8);
  // The word was too long to cache, or only shares its hash with the one that is cached.
  if (count === 0 || (length > MAX_SHORT_BYTES && !sameBytes(word, load<u32>(value, 12), length))) {
    return encodeUncached(word, length, out);
  }
  copyVectors(out, load<u32>(value, 4), count << 2);
  return count;
}

/** Finishes the chunks that end at `position`; all but the first are empty. */
function closeChunks(position: u32, out: usize): usize {
  for (; load<u32>(chunkEnds + (nextChunk << 2)) === position; nextChunk++) {
    const token = load<u32>(chunkTokens + (nextChunk << 2));
    store<u32>(out, token - 1);
    if (token !== 0) out += 4;
    store<u32>(chunkEnds + (nextChunk << 2), <u32>(out - output) >> 2);
  }
  return out;
}
