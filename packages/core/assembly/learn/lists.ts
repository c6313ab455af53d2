// Lists of positions, in blocks of one cache line: the address of the next block, then 15 positions.
// A list is known by its tail, the address after its last position, and 0 is the empty list. The
// last block points back at the first, so the tail is enough to walk, extend or free it.
//
// Blocks come from those freed, then from where the words arrived, then from beyond the cells.
import { reserveUpTo } from "../heap";

const BLOCK: u32 = 64;
const FIRST_POSITION: u32 = 4;
export const POSITIONS_PER_BLOCK: u32 = 15;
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
    if (block) freed = load<usize>(block);
    else block = takeFresh(BLOCK);
    usedBlocks++;
    const previous = tail ? tail - BLOCK : block;
    store<usize>(block, load<usize>(previous));
    store<usize>(previous, block);
    tail = block + FIRST_POSITION;
  }
  store<u32>(tail, position);
  return tail + 4;
}

/** Memory that no list has had since `resetLists`. */
// @inline
export function takeFresh(bytes: u32): usize {
  if (fresh + bytes > freshEnd) growLists();
  fresh += bytes;
  return fresh - bytes;
}

function growLists(): void {
  if (freshEnd !== overflow) fresh = overflow;
  reserveUpTo(<u64>overflow + GROWTH_BYTES);
  freshEnd = overflow += GROWTH_BYTES;
}

let openTail: usize = 0;
/** The open list's next block, or 0, and that block's link, which is loaded early to fetch it. */
let nextBlock: usize = 0;
let nextLink: usize = 0;

/** Readies a list for `takeBlock`. */
// @inline
export function openList(tail: usize): void {
  openTail = tail;
  nextBlock = tail ? load<usize>(lastBlock(tail)) : 0;
  nextLink = load<usize>(nextBlock);
}

// @inline
export function hasBlocks(): bool {
  return nextBlock !== 0;
}

/** Copies the positions of the open list's next block, and frees it. Returns their end. */
// @inline
export function takeBlock(to: usize): usize {
  const block = nextBlock;
  const isLast = block === lastBlock(openTail);
  nextBlock = isLast ? 0 : nextLink;
  nextLink = load<usize>(nextBlock);
  v128.store(to, v128.load(block, 4));
  v128.store(to, v128.load(block, 20), 16);
  v128.store(to, v128.load(block, 36), 32);
  v128.store(to, v128.load(block, 48), 44);
  store<usize>(block, freed);
  freed = block;
  usedBlocks--;
  return to + (isLast ? openTail - block : BLOCK) - FIRST_POSITION;
}
