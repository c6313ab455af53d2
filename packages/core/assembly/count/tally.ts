// Feeds the scanner's words to the table. The table is far larger than the caches, so short words
// first go to a small front table of the same layout, with no probing: a word takes over its slot,
// and only the word that it evicts moves on. The evicted and the long words are then added in
// batches, touching all their slots first so that the cache misses overlap.
import { allocate } from "../heap";
import { dropsSpaces, isDropped, MAX_WORDS, nextWords, WORD_BOUNDS } from "../scan/scanner";
import { text } from "../scan/text";
import { isContinuation } from "../utf8";
import {
  addLong,
  addShort,
  COUNT,
  homeSlot,
  longHash,
  REST,
  reserveSlots,
  roughHash,
  SHORT_BYTES,
  SLOT,
  shortHash,
} from "./table";

const FRONT_BITS: u32 = 15;
export const FRONT_SLOTS: u32 = 1 << FRONT_BITS;
const front = allocate(FRONT_SLOTS * SLOT);

/** For each length, the 0xff bytes that pad a key. */
const paddings = memory.data((SHORT_BYTES + 1) * SLOT, 16);
/** The head of an empty slot of the front table. */
const NO_WORD: u64 = 0xffffffffffffffff;

const evicted = memory.data((MAX_WORDS + 1) * SLOT, 64);
/** The address of each long word's first bound. */
const longWords = memory.data((MAX_WORDS + 1) << 2, 64);
/** A u64 for each word of a batch: its hash, or its slot. */
const notes = memory.data(MAX_WORDS << 3, 64);
/** Takes the values of early loads, so that no compiler removes them. */
const sink = memory.data(4);

let maxWordBytes: u32 = 0;
let words: f64 = 0;
let cutWords: f64 = 0;

export function initTally(maxBytes: u32): void {
  maxWordBytes = maxBytes;
  for (let length: u32 = 0; length <= SHORT_BYTES; length++) {
    memory.fill(paddings + length * SLOT + length, 0xff, SLOT - length);
  }
  clearTally();
}

export function clearTally(): void {
  memory.fill(front, 0xff, FRONT_SLOTS * SLOT);
  words = cutWords = 0;
}

export function wordCount(): f64 {
  return words;
}

export function cutWordCount(): f64 {
  return cutWords;
}

/** Counts the words of the scanned text. */
export function tally(): void {
  for (let count = nextWords(); count > 0; count = nextWords()) {
    words += count;
    if (dropsSpaces) tallyBatch(count, true);
    else tallyBatch(count, false);
  }
}

// @inline
function tallyBatch(count: u32, dropping: bool): void {
  const base = text;
  const frontSlots = front;
  const shortBytes = min(SHORT_BYTES, maxWordBytes);
  let evictedEnd = evicted;
  let longEnd = longWords;
  for (let bound = WORD_BOUNDS, end = WORD_BOUNDS + (count << 2); bound < end; bound += 4) {
    const word = base + load<u32>(bound);
    const length = load<u32>(bound, 4) - load<u32>(bound);
    if (dropping && isDropped(word)) {
      words--;
    } else if (length > shortBytes) {
      store<u32>(longEnd, bound);
      longEnd += 4;
    } else {
      const head = load<u64>(word) | load<u64>(length * SLOT, paddings);
      const rest = load<u32>(word, REST) | load<u32>(length * SLOT, paddings + REST);
      const slot = frontSlots + <usize>(roughHash(head, rest) >> (64 - FRONT_BITS)) * SLOT;
      if (load<u64>(slot) === head && load<u32>(slot, REST) === rest) {
        store<u32>(slot, load<u32>(slot, COUNT) + 1, COUNT);
      } else {
        v128.store(evictedEnd, v128.load(slot));
        evictedEnd += SLOT;
        store<u64>(slot, head);
        store<u64>(slot, ((<u64>1) << 32) | rest, REST);
      }
    }
  }
  addShortWords(evicted, (evictedEnd - evicted) / SLOT);
  addLongWords((longEnd - longWords) >> 2);
}

/** Moves the front table's words to the main one. `clearTally` must come before more counting. */
export function flushFront(): void {
  for (let i: u32 = 0; i < FRONT_SLOTS; i += MAX_WORDS) addShortWords(front + i * SLOT, MAX_WORDS);
}

function addShortWords(entries: usize, count: u32): void {
  reserveSlots(count);
  let touched: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const entry = entries + i * SLOT;
    store<u32>(notes + (i << 3), homeSlot(shortHash(load<u64>(entry), load<u32>(entry, REST))));
  }
  for (let i: u32 = 0; i < count; i++) touched += load<u32>(load<u32>(notes + (i << 3)), COUNT);
  store<u32>(sink, touched);
  for (let i: u32 = 0; i < count; i++) {
    const entry = entries + i * SLOT;
    const head = load<u64>(entry);
    if (head === NO_WORD) continue;
    addShort(load<u32>(notes + (i << 3)), head, load<u32>(entry, REST), load<u32>(entry, COUNT));
  }
}

function addLongWords(candidates: u32): void {
  let count: u32 = 0;
  for (let i: u32 = 0; i < candidates; i++) {
    const bound = load<u32>(longWords + (i << 2));
    const word = text + load<u32>(bound);
    const length = load<u32>(bound, 4) - load<u32>(bound);
    if (length > maxWordBytes) {
      addInPieces(word, word + length);
    } else {
      store<u32>(longWords + (count << 2), bound);
      store<u64>(notes + (count++ << 3), longHash(word, length));
    }
  }
  reserveSlots(count);
  let touched: u32 = 0;
  for (let i: u32 = 0; i < count; i++)
    touched += load<u32>(homeSlot(load<u64>(notes + (i << 3))), COUNT);
  for (let i: u32 = 0; i < count; i++) {
    const head = load<u64>(notes + (i << 3));
    const slot = homeSlot(head);
    touched += load<u32>(load<u32>(slot, REST) & -(<u32>(load<u64>(slot) === head)));
  }
  store<u32>(sink, touched);
  for (let i: u32 = 0; i < count; i++) {
    const bound = load<u32>(longWords + (i << 2));
    addLong(
      load<u64>(notes + (i << 3)),
      text + load<u32>(bound),
      load<u32>(bound, 4) - load<u32>(bound),
    );
  }
}

/** Counts a word over the limit as pieces of whole characters. */
function addInPieces(word: usize, end: usize): void {
  cutWords++;
  words--;
  while (word < end) {
    let length = min<u32>(end - word, maxWordBytes);
    while (isContinuation(word + length)) length--;
    reserveSlots(1);
    if (length > SHORT_BYTES) {
      addLong(longHash(word, length), word, length);
    } else {
      const head = load<u64>(word) | load<u64>(paddings + length * SLOT);
      const rest = load<u32>(word, REST) | load<u32>(paddings + length * SLOT, REST);
      addShort(homeSlot(shortHash(head, rest)), head, rest, 1);
    }
    words++;
    word += length;
  }
}
