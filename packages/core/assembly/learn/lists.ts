// Lists of positions, in blocks of one cache line: the address of the next block, then 15 positions.
// A list is known by its tail, the address after its last position, and 0 is the empty list. The
// last block points back at the first, so the tail is enough to walk, extend or free it.
//
// Blocks come from those freed, then from where the words arrived, then from beyond the cells.
import { reserveUpTo } from "../heap";

export const BLOCK: u32 = 64;
export const FIRST_POSITION: u32 = 4;
const POSITIONS_PER_BLOCK: u32 = 15;
const GROWTH_BYTES: u32 = 1 << 20;

let freed: usize = 0;
let fresh: usize = 0;
let freshEnd: usize = 0;
let overflow: usize = 0;
let usedBlocks: u32 = 0;

/** Forgets all lists. New ones use `[start, end)` and then everything from `beyond` up. */
export function resetLists(start: usize, end: usize, beyond: usize): void {
  freed = 0;
  fresh = start;
  freshEnd = end & ~(BLOCK - 1);
  overflow = (beyond + BLOCK - 1) & ~(BLOCK - 1);
  usedBlocks = 0;
}

export function positionsIn(bytes: u32): u32 {
  return (bytes / BLOCK) * POSITIONS_PER_BLOCK;
}

/** How many positions the blocks in use could hold. */
export function usedPositions(): u32 {
  return usedBlocks * POSITIONS_PER_BLOCK;
}

// @inline
export function lastBlock(tail: usize): usize {
  return (tail - 1) & ~(BLOCK - 1);
}

/** Returns the list's new tail. */
// @inline
export function append(tail: usize, position: u32): usize {
  if (tail % BLOCK === 0) {
    let block = freed;
    if (block) {
      freed = load<usize>(block);
    } else {
      if (fresh === freshEnd) growLists();
      block = fresh;
      fresh += BLOCK;
    }
    usedBlocks++;
    const previous = tail ? tail - BLOCK : block;
    store<usize>(block, load<usize>(previous));
    store<usize>(previous, block);
    tail = block + FIRST_POSITION;
  }
  store<u32>(tail, position);
  return tail + 4;
}

function growLists(): void {
  fresh = overflow;
  freshEnd = overflow += GROWTH_BYTES;
  reserveUpTo(overflow);
}

// @inline
export function freeList(tail: usize, positions: u32): void {
  const last = lastBlock(tail);
  freeBlocks(load<usize>(last), last, (positions + POSITIONS_PER_BLOCK - 1) / POSITIONS_PER_BLOCK);
}

/** Frees a stretch of a list. */
// @inline
export function freeBlocks(first: usize, last: usize, blocks: u32): void {
  store<usize>(last, freed);
  freed = first;
  usedBlocks -= blocks;
}
