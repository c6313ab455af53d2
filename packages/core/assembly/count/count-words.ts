// Feeds the scanner's words to the table. Short words go through the front table first. What that
// evicts, and the long words, are added in batches, touching all their slots first so that the cache
// misses overlap.
import { dropsSpaces, isDropped, MAX_WORDS, nextWords, WORD_BOUNDS } from "../scan/scanner";
import { text } from "../scan/text";
import { keepTouches } from "../touch";
import { isContinuation } from "../utf8";
import {
  addKeys,
  clearFront,
  evicted,
  FRONT_SLOTS,
  front,
  initFront,
  keyOf,
  longWords,
  makeKeys,
  NO_WORD,
  skipWord,
} from "./front";
import {
  addLong,
  addShort,
  COUNT,
  homeSlot,
  longHash,
  REST,
  reserveSlots,
  SHORT_BYTES,
  SLOT,
  shortHash,
} from "./table";

/** A u64 for each word of a batch: its hash, or its slot. */
const lookups = memory.data(MAX_WORDS << 3, 64);

let maxWordBytes: u32 = 0;
let words: f64 = 0;
let cutWords: f64 = 0;

export function initCounts(maxBytes: u32): void {
  maxWordBytes = maxBytes;
  initFront(maxBytes);
  clearCounts();
}

export function clearCounts(): void {
  clearFront();
  words = cutWords = 0;
}

export function wordCount(): f64 {
  return words;
}

export function cutWordCount(): f64 {
  return cutWords;
}

/** Counts the words of the scanned text. */
export function countWords(): void {
  for (let count = nextWords(); count > 0; count = nextWords()) {
    words += count;
    const longCount = makeKeys(count);
    if (dropsSpaces) dropSpaces(count);
    addShortWords(evicted, addKeys(count));
    addLongWords(longCount);
  }
}

function dropSpaces(count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    if (!isDropped(text + load<u32>(i << 2, WORD_BOUNDS))) continue;
    skipWord(i);
    words--;
  }
}

/** Moves the front table's words to the main one. `clearCounts` must come before more counting. */
export function flushFront(): void {
  for (let i: u32 = 0; i < FRONT_SLOTS; i += MAX_WORDS) addShortWords(front + i * SLOT, MAX_WORDS);
}

function addShortWords(entries: usize, count: u32): void {
  reserveSlots(count);
  let touched: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const entry = entries + i * SLOT;
    store<u32>(lookups + (i << 3), homeSlot(shortHash(load<u64>(entry), load<u32>(entry, REST))));
  }
  for (let i: u32 = 0; i < count; i++) touched += load<u32>(load<u32>(lookups + (i << 3)), COUNT);
  keepTouches(touched);
  for (let i: u32 = 0; i < count; i++) {
    const entry = entries + i * SLOT;
    const head = load<u64>(entry);
    if (head === NO_WORD) continue;
    addShort(load<u32>(lookups + (i << 3)), head, load<u32>(entry, REST), load<u32>(entry, COUNT));
  }
}

function addLongWords(candidates: u32): void {
  let count: u32 = 0;
  for (let i: u32 = 0; i < candidates; i++) {
    const bound = load<u32>(longWords + (i << 2));
    const word = text + load<u32>(bound);
    const length = load<u32>(bound, 4) - load<u32>(bound);
    if (dropsSpaces && isDropped(word)) continue;
    if (length > maxWordBytes) {
      addInPieces(word, word + length);
    } else {
      store<u32>(longWords + (count << 2), bound);
      store<u64>(lookups + (count++ << 3), longHash(word, length));
    }
  }
  reserveSlots(count);
  let touched: u32 = 0;
  for (let i: u32 = 0; i < count; i++)
    touched += load<u32>(homeSlot(load<u64>(lookups + (i << 3))), COUNT);
  for (let i: u32 = 0; i < count; i++) {
    const head = load<u64>(lookups + (i << 3));
    const slot = homeSlot(head);
    touched += load<u32>(load<u32>(slot, REST) & -(<u32>(load<u64>(slot) === head)));
  }
  keepTouches(touched);
  for (let i: u32 = 0; i < count; i++) {
    const bound = load<u32>(longWords + (i << 2));
    addLong(
      load<u64>(lookups + (i << 3)),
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
    // A split that sees stand-ins may end a word inside a character.
    while (word + length < end && isContinuation(word + length)) length--;
    reserveSlots(1);
    if (length > SHORT_BYTES) {
      addLong(longHash(word, length), word, length);
    } else {
      const key = keyOf(word, length * SLOT);
      const head = i64x2.extract_lane(key, 0);
      const rest = i32x4.extract_lane(key, 2);
      addShort(homeSlot(shortHash(head, rest)), head, rest, 1);
    }
    words++;
    word += length;
  }
}
