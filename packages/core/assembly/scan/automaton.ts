// Marks word starts by the two tables of src/automaton/bimachine.ts. Every entry is a u16, and
// every future and state is stored doubled, as an offset into a column.
//   backward  a column of futures for each symbol; then one for each at a document's last byte
//   forward   a column of moves for each future; then one for each at a document's first byte
// A move is the next state, plus STARTS_WORD and REMOVED.
//
// A look-up has to wait for the one before, so each block is run as four lanes at once, three of
// them from a guessed state. Each of those is then run again from the true state until the two runs
// meet, which usually takes a word and at worst the lane. So time is linear in the text.
import { allocate } from "../heap";
import { boundaries, classAt, classTable, removeWord, starts, text, WINDOW } from "./text";

const STARTS_WORD: u32 = 1;
const REMOVED: u32 = 0x8000;
const STATE: u32 = REMOVED - 1 - STARTS_WORD;

/** Bytes of text. The arrays below take two bytes for each, hence `LANE_SIZE`. */
const LANE: u32 = 512;
const BLOCK: u32 = 4 * LANE;
const LANE_SIZE: u32 = 2 * LANE;
/** Futures are kept for this much text at a time. */
const SLAB: u32 = 256 * BLOCK;

// A letter is the byte itself, or WIDE + its symbol for the first byte of a wide character.
const WIDE: u32 = 0xc0;
/** Added to the letter of a document's last byte. */
const LAST: u32 = 512;
/** For each letter, the address of its column in the backward table. */
const COLUMNS = memory.data(2 * LAST * 4, 4);
const LETTERS = memory.data(2 * (BLOCK + WINDOW), 64);
const MOVES = memory.data(2 * (BLOCK + WINDOW), 64);
/** The future after each slab. */
const SLAB_ENDS = memory.data(2 * (u32.MAX_VALUE / SLAB + 1), 2);

let symbolCount: u32 = 0;
let futureCount: u32 = 0;
let stateCount: u32 = 0;
let backward: usize = 0;
let forward: usize = 0;
/** Those of one slab. */
let futures: usize = 0;

/** Returns the address of the two tables, for the host to fill along with the class table. */
export function reserveAutomaton(symbols: u32, futureRows: u32, states: u32): usize {
  symbolCount = symbols;
  futureCount = futureRows;
  stateCount = states;
  backward = allocate(4 * futureCount * (symbols + states));
  forward = backward + 4 * futureCount * symbols;
  futures = allocate(2 * SLAB);
  return backward;
}

export function linkAutomaton(firstContinuationUnit: u32): void {
  for (let letter: u32 = 0; letter < WIDE + symbolCount; letter++) {
    const unit = letter < 0x80 ? letter : firstContinuationUnit + letter - 0x80;
    const symbol: u32 = letter < WIDE ? load<u8>(classTable + unit) : letter - WIDE;
    store<u32>(letter << 2, backward + 2 * futureCount * symbol, COLUMNS);
    store<u32>((LAST + letter) << 2, backward + 2 * futureCount * (symbolCount + symbol), COLUMNS);
  }
}

export function markByAutomaton(length: u32): void {
  const slabs = (length + SLAB - 1) / SLAB;
  let future: u32 = 0;
  for (let slab = slabs; slab-- > 0; ) {
    store<u16>(slab << 1, future, SLAB_ENDS);
    future = findFutures(slab * SLAB, min(length, (slab + 1) * SLAB), future);
  }
  let move: u32 = 0;
  for (let slab: u32 = 0; slab < slabs; slab++) {
    const start = slab * SLAB;
    const end = min(length, start + SLAB);
    // Only the first slab's futures are still there. Most batches have no other.
    if (slab > 0) findFutures(start, end, load<u16>(slab << 1, SLAB_ENDS));
    for (let block = start; block < end; block += BLOCK) {
      move = markBlock(block, min(BLOCK, end - block), move);
    }
  }
}

/** Fills `futures` for one slab, and returns its first. */
function findFutures(start: u32, end: u32, future: u32): u32 {
  while (end > start) {
    const block = (end - 1) & ~(BLOCK - 1);
    const out = futures + 2 * (block % SLAB);
    writeLetters(block, end - block);
    if (end - block === BLOCK) runBackward(out, future);
    else for (let i = 2 * (end - block); i > 0; i -= 2) future = stepBack(out, i - 2, future);
    future = load<u16>(out);
    end = block;
  }
  return future;
}

function writeLetters(block: u32, length: u32): void {
  const bytes = text + block;
  for (let i: u32 = 0; i < length; i += 16) {
    const chunk = v128.load(bytes + i);
    v128.store(i << 1, i16x8.extend_low_i8x16_u(chunk), LETTERS);
    v128.store(i << 1, i16x8.extend_high_i8x16_u(chunk), LETTERS + 16);
    // A wide character's first byte has both of its top bits set.
    let leads = i8x16.bitmask(v128.and(chunk, i8x16.add(chunk, chunk)));
    for (; leads; leads &= leads - 1) {
      const at = i + ctz(leads);
      store<u16>(at << 1, WIDE + classAt(bytes + at), LETTERS);
    }
  }
  for (let i: u32 = 0; i < length; i += WINDOW) {
    const window = boundaries + ((block + i) >> 3);
    for (
      let lasts = (load<u64>(window) >> 1) | (load<u64>(window, 8) << 63);
      lasts;
      lasts &= lasts - 1
    ) {
      const at = i + <u32>ctz(lasts);
      if (at < length) store<u16>(at << 1, load<u16>(at << 1, LETTERS) + LAST, LETTERS);
    }
  }
}

// @inline
function futureOf(letter: u32, after: u32): u32 {
  return load<u16>(load<u32>(letter << 2, COLUMNS) + after);
}

function stepBack(out: usize, offset: u32, after: u32): u32 {
  const future = futureOf(load<u16>(offset, LETTERS), after);
  store<u16>(out + offset, future);
  return future;
}

function runBackward(out: usize, after: u32): void {
  let a: u32 = 0;
  let b: u32 = 0;
  let c: u32 = 0;
  let d = after;
  for (let i = LANE_SIZE; i > 0; ) {
    i -= 2;
    a = futureOf(load<u16>(i, LETTERS), a);
    b = futureOf(load<u16>(i, LETTERS + LANE_SIZE), b);
    c = futureOf(load<u16>(i, LETTERS + 2 * LANE_SIZE), c);
    d = futureOf(load<u16>(i, LETTERS + 3 * LANE_SIZE), d);
    store<u16>(out + i, a);
    store<u16>(out + i, b, LANE_SIZE);
    store<u16>(out + i, c, 2 * LANE_SIZE);
    store<u16>(out + i, d, 3 * LANE_SIZE);
  }
  for (let end = 3 * LANE_SIZE; end > 0; end -= LANE_SIZE) {
    for (let i = end; i > end - LANE_SIZE; i -= 2) {
      const guessed: u32 = load<u16>(out + i - 2);
      if (stepBack(out, i - 2, load<u16>(out + i)) === guessed) break;
    }
  }
}

/** Takes the move before the block, and returns its last. */
function markBlock(block: u32, length: u32, move: u32): u32 {
  const input = futures + 2 * (block % SLAB);
  for (let i: u32 = 0; i < length; i += WINDOW) {
    for (let firsts = load<u64>(boundaries + ((block + i) >> 3)); firsts; firsts &= firsts - 1) {
      const address = input + 2 * (i + <u32>ctz(firsts));
      store<u16>(address, load<u16>(address) + 2 * futureCount);
    }
  }
  if (length === BLOCK) runForward(input, move);
  else for (let i: u32 = 0; i < 2 * length; i += 2) move = step(input, i, move);
  v128.store(2 * length, i16x8.splat(0), MOVES);
  v128.store(2 * length, i16x8.splat(0), MOVES + 16);
  readMarks(block, length);
  return load<u16>(2 * (length - 1), MOVES);
}

// @inline
function moveOf(table: usize, states: u32, future: u32, last: u32): u32 {
  return load<u16>(table + future * states + (last & STATE));
}

function step(input: usize, offset: u32, last: u32): u32 {
  const move = moveOf(forward, stateCount, load<u16>(input + offset), last);
  store<u16>(offset, move, MOVES);
  return move;
}

function runForward(input: usize, before: u32): void {
  const table = forward;
  const states = stateCount;
  let a = before;
  let b: u32 = 0;
  let c: u32 = 0;
  let d: u32 = 0;
  for (let i: u32 = 0; i < LANE_SIZE; i += 2) {
    a = moveOf(table, states, load<u16>(input + i), a);
    b = moveOf(table, states, load<u16>(input + i, LANE_SIZE), b);
    c = moveOf(table, states, load<u16>(input + i, 2 * LANE_SIZE), c);
    d = moveOf(table, states, load<u16>(input + i, 3 * LANE_SIZE), d);
    store<u16>(i, a, MOVES);
    store<u16>(i, b, MOVES + LANE_SIZE);
    store<u16>(i, c, MOVES + 2 * LANE_SIZE);
    store<u16>(i, d, MOVES + 3 * LANE_SIZE);
  }
  for (let start = LANE_SIZE; start < 4 * LANE_SIZE; start += LANE_SIZE) {
    for (let i = start; i < start + LANE_SIZE; i += 2) {
      const guessed: u32 = load<u16>(i, MOVES);
      if (step(input, i, load<u16>(i - 2, MOVES)) === guessed) break;
    }
  }
}

function readMarks(block: u32, length: u32): void {
  const out = starts + (block >> 3);
  for (let i: u32 = 0; i < length; i += 16) {
    const low = v128.load(i << 1, MOVES);
    const high = v128.load(i << 1, MOVES + 16);
    store<u16>(out + (i >> 3), signsOf(i16x8.shl(low, 15), i16x8.shl(high, 15)));
    for (let removed = signsOf(low, high); removed; removed &= removed - 1) {
      removeWord(block + i + ctz(removed));
    }
  }
}

// @inline
function signsOf(low: v128, high: v128): u32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}
