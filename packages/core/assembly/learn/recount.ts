// Counts every pair of compact cells from scratch, one left token at a time, so that the host can
// keep the best of millions of pairs without holding them all.
//
// With few tokens, one pass fills a matrix. With many, the positions of as many tokens as the lists
// have room for are listed in one pass, and each token's right neighbours are read from there.
import { allocate } from "../heap";
import { cellAt, cellCount, cells, gap, groupAt, groupEnd, groupWeight, lineOf } from "./cells";
import { append, hasBlocks, openList, POSITIONS_PER_BLOCK, takeBlock } from "./lists";
import { noteSuccessor } from "./neighbours";

const MATRIX_TOKENS: u32 = 320;
/** A weight and the occurrences (f64 each). */
const MATRIX_ENTRY: u32 = 16;
const MATRIX_BYTES: u32 = (MATRIX_TOKENS + 1) * (MATRIX_TOKENS + 1) * MATRIX_ENTRY;

const positions = memory.data(POSITIONS_PER_BLOCK << 2);

let matrix: usize = 0;
/** For each token: its occurrences (u32), and its list. */
let tokenTable: usize = 0;
let tokenCount: u32 = 0;
/** Tokens below this have been listed. */
let listedEnd: u32 = 0;

export function reserveRecount(vocabSize: u32): void {
  matrix = allocate(MATRIX_BYTES);
  tokenTable = allocate(vocabSize << 3);
}

export function startRecount(tokens: u32): void {
  tokenCount = tokens;
  listedEnd = 0;
  memory.fill(tokenTable, 0, tokens << 3);
  if (tokens <= MATRIX_TOKENS) memory.fill(matrix, 0, MATRIX_BYTES);
}

/** The first pass, over the cells in `[start, end)`. */
export function recountSome<T>(start: u32, end: u32): void {
  const tokens = tokenCount;
  if (tokens > MATRIX_TOKENS) {
    for (let position = start; position < end; position++) {
      const id = cellAt<T>(position);
      if (id !== gap<T>())
        store<u32>(tokenTable + (id << 3), load<u32>(tokenTable + (id << 3)) + 1);
    }
    return;
  }
  const table = matrix;
  const base = cells;
  for (let position = start, group = groupAt(start); position < end; group++) {
    const gain = f64x2(groupWeight(group), 1);
    for (const stop = min(end, groupEnd(group)); position < stop; position++) {
      const cell = base + position * sizeof<T>();
      const entry = table + entryOffset(lineOf<T>(cell - sizeof<T>()), lineOf<T>(cell));
      v128.store(entry, f64x2.add(v128.load(entry), gain));
    }
  }
}

// @inline
function entryOffset(row: u32, column: u32): usize {
  return (row * (MATRIX_TOKENS + 1) + column) * MATRIX_ENTRY;
}

/** A bound on the distinct tokens that follow this one. */
export function maxSuccessors(token: u32): u32 {
  if (tokenCount <= MATRIX_TOKENS) return tokenCount;
  return min(tokenCount, load<u32>(tokenTable + (token << 3)));
}

/** Notes the right neighbours of a token. Tokens must be asked for in rising order. */
export function noteSuccessors<T>(token: u32, roomForPositions: u32): void {
  if (tokenCount <= MATRIX_TOKENS) {
    for (let right: u32 = 0; right < tokenCount; right++) {
      const entry = matrix + entryOffset(token + 1, right + 1);
      const occurrences = <u32>load<f64>(entry, 8);
      if (occurrences) noteSuccessor(right, load<f64>(entry), occurrences);
    }
    return;
  }
  if (load<u32>(tokenTable + (token << 3)) > roomForPositions) {
    // A token that is too frequent to list is looked for in all the cells.
    for (let position: u32 = 1; position < cellCount; position++) {
      if (cellAt<T>(position) === token) noteSuccessorAt<T>(position);
    }
    return;
  }
  if (token >= listedEnd) listTokens<T>(token, roomForPositions);
  for (openList(load<usize>(tokenTable + (token << 3), 4)); hasBlocks(); ) {
    for (let at = positions, end = takeBlock(positions); at < end; at += 4) {
      noteSuccessorAt<T>(load<u32>(at));
    }
  }
}

// @inline
function noteSuccessorAt<T>(position: u32): void {
  noteSuccessor(cellAt<T>(position + 1), groupWeight(groupAt(position)), 1);
}

function listTokens<T>(first: u32, room: u32): void {
  listedEnd = first;
  let listed: u32 = 0;
  do listed += load<u32>(tokenTable + (listedEnd++ << 3)) + POSITIONS_PER_BLOCK / 2;
  while (listedEnd < tokenCount && listed + load<u32>(tokenTable + (listedEnd << 3)) <= room);
  for (let position: u32 = 1; position < cellCount; position++) {
    const id = cellAt<T>(position);
    if (id - first >= listedEnd - first || cellAt<T>(position + 1) === gap<T>()) continue;
    store<usize>(
      tokenTable + (id << 3),
      append(load<usize>(tokenTable + (id << 3), 4), position),
      4,
    );
  }
}
