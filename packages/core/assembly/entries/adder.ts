// Adds sorted streams of counts (see src/counts/block.ts). Its host is src/counts/add-counts.ts.
// Each stream has a cursor, and the cursors form a binary heap with the smallest word on top.
import { allocate } from "../heap";
import { readVarint, skipVarint, writeVarint } from "../varint";

// A cursor: its word's address and length, its block's end, address and capacity, and its index (u32
// each); its word's first eight bytes, big-endian (u64); and its weight (f64).
const WORD: u32 = 0;
const LENGTH: u32 = 4;
const BLOCK_END: u32 = 8;
const BLOCK: u32 = 12;
const CAPACITY: u32 = 16;
const INDEX: u32 = 20;
const KEY: u32 = 24;
const WEIGHT: u32 = 32;
const CURSOR: u32 = 64;

// `run` returns one of these, or the index of a stream that needs its next block.
const FULL = -1;
const DONE = -2;
const TOO_LARGE = -3;
const MAX_COUNT: f64 = 9007199254740991;
const WEIGHT_SCALE: u64 = 1024;

let cursors: usize = 0;
let heap: usize = 0;
let heapSize: u32 = 0;
let blockBytes: u32 = 0;
let out: usize = 0;
let outCapacity: u32 = 0;
let outLength: u32 = 0;
/** The sum so far for the word on top. It has two parts, so that both stay exact. */
let whole: f64 = 0;
let fraction: f64 = 0;

export function init(streams: u32, bytesPerBlock: u32): void {
  cursors = allocate(streams * CURSOR);
  heap = allocate(streams << 2);
  blockBytes = bytesPerBlock;
}

/** Returns where the host copies a stream's next block, before it calls `pushStream`. */
export function reserveBlock(index: u32, bytes: u32): usize {
  const cursor = cursors + index * CURSOR;
  if (bytes > load<u32>(cursor, CAPACITY)) {
    store<u32>(cursor, bytes + (bytes >> 2), CAPACITY);
    store<usize>(cursor, allocate(bytes + (bytes >> 2)), BLOCK);
  }
  if (blockBytes + bytes + 32 > outCapacity) {
    outCapacity = 2 * (blockBytes + bytes + 32);
    const larger = allocate(outCapacity);
    memory.copy(larger, out, outLength);
    out = larger;
  }
  store<usize>(cursor, load<usize>(cursor, BLOCK) + bytes, BLOCK_END);
  return load<usize>(cursor, BLOCK);
}

/** Puts a stream on the heap, at the start of its new block. */
export function pushStream(index: u32, weight: f64): void {
  const cursor = cursors + index * CURSOR;
  store<u32>(cursor, index, INDEX);
  store<f64>(cursor, weight, WEIGHT);
  moveTo(cursor, load<usize>(cursor, BLOCK));
  let hole = heapSize++;
  for (; hole > 0 && compare(cursor, cursorAt((hole - 1) >> 1)) < 0; hole = (hole - 1) >> 1) {
    store<usize>(heap + (hole << 2), cursorAt((hole - 1) >> 1));
  }
  store<usize>(heap + (hole << 2), cursor);
}

export function outAddress(): usize {
  return out;
}

/** Returns the length of the output, and empties it. */
export function takeOutput(): u32 {
  const length = outLength;
  outLength = 0;
  return length;
}

/** Adds until a stream's block runs out, and returns its index; or FULL, DONE or TOO_LARGE. */
export function run(): i32 {
  while (heapSize > 0) {
    if (outLength >= blockBytes) return FULL;
    const top = cursorAt(0);
    const countAddress = load<usize>(top, WORD) + load<u32>(top, LENGTH);
    const count = readVarint(countAddress);
    whole += <f64>(<i64>(count - (count % WEIGHT_SCALE))) * load<f64>(top, WEIGHT);
    fraction += <f64>(<i32>(count % WEIGHT_SCALE)) * load<f64>(top, WEIGHT);
    const repeats =
      (heapSize > 1 && compare(top, cursorAt(1)) === 0) ||
      (heapSize > 2 && compare(top, cursorAt(2)) === 0);
    if (!repeats && !writeSum(top)) return TOO_LARGE;

    const next = skipVarint(countAddress);
    if (next >= load<usize>(top, BLOCK_END)) {
      siftDown(cursorAt(--heapSize));
      return load<i32>(top, INDEX);
    }
    moveTo(top, next);
    siftDown(top);
  }
  return DONE;
}

// @inline
function writeSum(cursor: usize): bool {
  const count = whole + floor(fraction + 0.5);
  whole = fraction = 0;
  if (count === 0 || count > MAX_COUNT) return count === 0;
  const word = load<usize>(cursor, WORD);
  const length = load<u32>(cursor, LENGTH);
  const to = writeVarint(out + outLength, length);
  v128.store(to, v128.load(word));
  for (let i: u32 = 16; i < length; i += 16) v128.store(to + i, v128.load(word + i));
  outLength = writeVarint(to + length, <i64>count) - out;
  return true;
}

// @inline
function cursorAt(place: u32): usize {
  return load<usize>(heap + (place << 2));
}

// @inline
function moveTo(cursor: usize, record: usize): void {
  const length = <u32>readVarint(record);
  const word = skipVarint(record);
  store<usize>(cursor, word, WORD);
  store<u32>(cursor, length, LENGTH);
  store<u64>(cursor, bswap<u64>(load<u64>(word) & lowBytes(min<u32>(length, 8))), KEY);
}

// @inline
function lowBytes(bytes: u32): u64 {
  // Two shifts, since one of 64 bits would do nothing.
  return ~(((<u64>-1) << (bytes << 2)) << (bytes << 2));
}

// @inline
function compare(a: usize, b: usize): i32 {
  const aKey = load<u64>(a, KEY);
  const bKey = load<u64>(b, KEY);
  return aKey === bKey ? compareWords(a, b) : <i32>(aKey > bKey) - <i32>(aKey < bKey);
}

function compareWords(a: usize, b: usize): i32 {
  const aWord = load<usize>(a, WORD);
  const bWord = load<usize>(b, WORD);
  const shared = min(load<u32>(a, LENGTH), load<u32>(b, LENGTH));
  for (let i: u32 = 8; i < shared; i += 16) {
    const differences = i8x16.bitmask(i8x16.ne(v128.load(aWord + i), v128.load(bWord + i)));
    const at = i + ctz(differences);
    if (differences && at < shared) return <i32>load<u8>(aWord + at) - <i32>load<u8>(bWord + at);
  }
  return load<i32>(a, LENGTH) - load<i32>(b, LENGTH);
}

/** Restores the heap, with this cursor in place of the top. */
// @inline
function siftDown(cursor: usize): void {
  let hole: u32 = 0;
  for (let child: u32 = 1; child < heapSize; child = 2 * hole + 1) {
    if (child + 1 < heapSize) child += <u32>(compare(cursorAt(child + 1), cursorAt(child)) < 0);
    if (compare(cursor, cursorAt(child)) <= 0) break;
    store<usize>(heap + (hole << 2), cursorAt(child));
    hole = child;
  }
  store<usize>(heap + (hole << 2), cursor);
}
