// Counts every pair of compact cells from scratch, one left token at a time, so that the host can
// keep the best of millions of pairs without holding them all.
//
// With few tokens, one pass fills a matrix. With many, the positions of as many tokens as the lists
// have room for are listed in one pass, and each token's right neighbours are read from there.
import { allocate } from "../heap";
import { cellAt, cellCount, gap, groupAt, groupEnd, groupWeight } from "./cells";
import { append, BLOCK, FIRST_POSITION, freeBlocks, lastBlock } from "./lists";
import { note } from "./neighbours";

const MATRIX_TOKENS: u32 = 320;
/** A weight (f64) and the occurrences (u32). */
const MATRIX_ENTRY: u32 = 16;
const MATRIX_BYTES: u32 = (MATRIX_TOKENS + 1) * (MATRIX_TOKENS + 1) * MATRIX_ENTRY;

let matrix: usize = 0;
/** For each token: its occurrences (u32), and its list. */
let tallies: usize = 0;
let tokenCount: u32 = 0;
/** Tokens below this have been listed. */
let listedEnd: u32 = 0;

export function reserveCensus(vocabSize: u32): void {
  matrix = allocate(MATRIX_BYTES);
  tallies = allocate(vocabSize << 3);
}

export function startCensus(tokens: u32): void {
  tokenCount = tokens;
  listedEnd = 0;
  memory.fill(tallies, 0, tokens << 3);
  if (tokens <= MATRIX_TOKENS) memory.fill(matrix, 0, MATRIX_BYTES);
}

/** The first pass, over the cells in `[start, end)`. */
export function surveySome<T>(start: u32, end: u32): void {
  const tokens = tokenCount;
  if (tokens > MATRIX_TOKENS) {
    for (let position = start; position < end; position++) {
      const id = cellAt<T>(position);
      if (id !== gap<T>()) store<u32>(tallies + (id << 3), load<u32>(tallies + (id << 3)) + 1);
    }
    return;
  }
  for (let position = start, group = groupAt(start); position < end; group++) {
    const weight = groupWeight(group);
    for (const stop = min(end, groupEnd(group)); position < stop; position++) {
      // Gaps fall in the last row and column, which are no token's: that saves a branch.
      const left = min(cellAt<T>(position - 1), MATRIX_TOKENS);
      const entry = matrixEntry(left, min(cellAt<T>(position), MATRIX_TOKENS));
      store<f64>(entry, load<f64>(entry) + weight);
      store<u32>(entry, load<u32>(entry, 8) + 1, 8);
    }
  }
}

// @inline
function matrixEntry(left: u32, right: u32): usize {
  return matrix + (left * (MATRIX_TOKENS + 1) + right) * MATRIX_ENTRY;
}

/** Notes the right neighbours of a token. Tokens must be asked for in rising order. */
export function noteFollowers<T>(token: u32, roomForPositions: u32): void {
  if (tokenCount <= MATRIX_TOKENS) {
    for (let right: u32 = 0; right < tokenCount; right++) {
      const entry = matrixEntry(token, right);
      if (load<u32>(entry, 8)) note((right << 1) | 1, load<f64>(entry), load<u32>(entry, 8));
    }
    return;
  }
  if (token >= listedEnd) listTokens<T>(token, roomForPositions);
  const list = load<usize>(tallies + (token << 3), 4);
  if (!list) return;
  const last = lastBlock(list);
  for (
    let block: usize = 0, next = load<usize>(last);
    block !== last;
    freeBlocks(block, block, 1)
  ) {
    block = next;
    next = load<usize>(block);
    for (
      let at = block + FIRST_POSITION, end = block === last ? list : block + BLOCK;
      at < end;
      at += 4
    ) {
      const position = load<u32>(at);
      note((cellAt<T>(position + 1) << 1) | 1, groupWeight(groupAt(position)), 1);
    }
  }
}

function listTokens<T>(first: u32, room: u32): void {
  listedEnd = first;
  let positions: u32 = 0;
  do positions += load<u32>(tallies + (listedEnd++ << 3)) + BLOCK / 8;
  while (listedEnd < tokenCount && positions + load<u32>(tallies + (listedEnd << 3)) <= room);
  for (let position: u32 = 1; position < cellCount; position++) {
    const id = cellAt<T>(position);
    if (id - first >= listedEnd - first || cellAt<T>(position + 1) === gap<T>()) continue;
    store<usize>(tallies + (id << 3), append(load<usize>(tallies + (id << 3), 4), position), 4);
  }
}
