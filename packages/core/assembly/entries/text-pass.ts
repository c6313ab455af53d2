// Splits text into the words of superwords. Once the host has encoded them, it counts their pairs
// in buckets, or their fragments. Its host is src/learn/superwords/text-counter.ts.
import { peakBytes } from "../count/table";
import { allocate } from "../heap";
import { writeId } from "../learn/spelling";
import { countPair, isKeptBucket } from "../pass/buckets";
import { addKey, flushKeys } from "../pass/keys";
import { WORD_BOUNDS } from "../scan/scanner";

export { nextBlock, reserveDrain, startDrain as startDraining } from "../count/drain";
export { gatherSome, sortEntries } from "../count/sort";
export { clearTable as clear } from "../count/table";
export { heapTop } from "../heap";
export { keepBucket, nextBuckets, reserveBuckets } from "../pass/buckets";
export {
  endsAddress,
  initScanner,
  linkAutomaton,
  nextWords,
  removeWord,
  reserveAutomaton,
  reserveText,
  scan,
  textAddress,
} from "../scan/scanner";

/** Marks the last token of a word, and a token that is or precedes an unknown character. */
const ENDS_RUN: u32 = 1 << 31;

let width: u32 = 0;
let firstId: u32 = 0;
let capacity: u32 = 0;
let ids: usize = 0;
/** The first and last token of each fragment, as addresses. */
let bounds: usize = 0;
/** The fragments in ids of `width` bytes. The keys that are counted point into it. */
let spelled: usize = 0;

/** An id below `firstSymbol` stands for a character that is not in the alphabet. */
export function startPass(bytesPerId: u32, firstSymbol: u32): void {
  width = bytesPerId;
  firstId = firstSymbol;
}

export function wordBoundsAddress(): usize {
  return WORD_BOUNDS;
}

/** Returns where the host copies the ids of some words, followed by where each word's ids end. */
export function reserveIds(count: u32): usize {
  if (count > capacity) {
    capacity = count + (count >> 1);
    ids = allocate(capacity << 3);
    bounds = allocate((capacity + 2) << 2);
    spelled = allocate(capacity * width + 16);
  }
  return ids;
}

export function peakBytesAfter(newKeys: u32): f64 {
  return peakBytes(newKeys);
}

export function addPairs(count: u32, words: u32): void {
  const last = markRuns(count, words);
  for (let at = ids; at < last; at += 4) {
    const left = load<u32>(at);
    countPair(left, load<u32>(at, 4) & ~ENDS_RUN, u32(left < ENDS_RUN));
  }
}

export function addFragments(count: u32, words: u32): void {
  const step = width;
  const end = findFragments(markRuns(count, words));
  let out = spelled;
  for (let bound = bounds; bound < end; bound += 8) {
    const key = out;
    for (let at = load<usize>(bound); at <= load<usize>(bound, 4); at += 4, out += step) {
      writeId(out, load<u32>(at) & ~ENDS_RUN, step);
    }
    addKey(key, out - key, 1);
  }
  flushKeys();
}

/** Returns the address of the last id. */
function markRuns(count: u32, words: u32): usize {
  const start = ids;
  const ends = start + (count << 2);
  for (let word: u32 = 0; word < words; word++) {
    endRun(start + ((load<u32>(ends + (word << 2)) - 1) << 2));
  }
  const first = firstId;
  for (let at = start; first > 0 && at < ends; at += 4) {
    if ((load<u32>(at) & ~ENDS_RUN) >= first) continue;
    endRun(at);
    endRun(max(start, at - 4));
  }
  return ends - 4;
}

// @inline
function endRun(at: usize): void {
  store<u32>(at, load<u32>(at) | ENDS_RUN);
}

/** A fragment starts or ends wherever keeping changes. That is too random for a branch. */
function findFragments(last: usize): usize {
  let end = bounds;
  let wasKept: u32 = 0;
  for (let at = ids; at <= last; at += 4) {
    const left = load<u32>(at);
    const isKept = isKeptBucket(left, load<u32>(at, 4) & ~ENDS_RUN) & u32(left < ENDS_RUN);
    store<usize>(end, at);
    end += (isKept ^ wasKept) << 2;
    wasKept = isKept;
  }
  return end;
}
