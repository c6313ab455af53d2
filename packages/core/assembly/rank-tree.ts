// Finds the leftmost lowest of many ranks that keep changing, in O(log n) a step.
//
// Level 0 holds the u32 ranks. Each higher level holds the minimum of every 16 entries (one cache
// line) of the level below, and the top level is a single line. Lines are padded with NO_RANK.

import { allocate } from "./heap";

export const NO_RANK: u32 = u32.MAX_VALUE;

const LINE: u32 = 16;
const LEVELS = memory.data(8 * 4, 4);

/** Where the caller writes the ranks before `buildTree`. */
export let leaves: usize = 0;
let topLevel: u32 = 0;

export function reserveTree(capacity: u32): void {
  leaves = allocate((capacity + capacity / (LINE - 1) + 9 * LINE) << 2);
}

export function buildTree(length: u32): void {
  let level = leaves;
  for (topLevel = 0; ; topLevel++) {
    store<usize>(topLevel << 2, level, LEVELS);
    const lines = (length + LINE - 1) / LINE;
    for (let i = length; i < lines * LINE; i++) store<u32>(level + (i << 2), NO_RANK);
    if (lines === 1) return;
    const above = level + (lines << 6);
    for (let i: u32 = 0; i < lines; i++) store<u32>(above + (i << 2), lowestOf(level + (i << 6)));
    level = above;
    length = lines;
  }
}

export function setLeaf(position: u32, rank: u32): void {
  for (let depth: u32 = 0; ; depth++) {
    const level = load<usize>(depth << 2, LEVELS);
    if (load<u32>(level + (position << 2)) === rank) return;
    store<u32>(level + (position << 2), rank);
    if (depth === topLevel) return;
    position /= LINE;
    rank = inline.always(lowestOf(level + (position << 6)));
  }
}

/** The position of the leftmost lowest rank, or -1 if all are NO_RANK. */
export function leftmostLowest(): i32 {
  const rank = inline.always(lowestOf(load<usize>(topLevel << 2, LEVELS)));
  if (rank === NO_RANK) return -1;
  const wanted = i32x4.splat(rank);
  let position = 0;
  for (let depth = <i32>topLevel; depth >= 0; depth--) {
    const line = load<usize>(depth << 2, LEVELS) + (position << 6);
    const matches =
      i32x4.bitmask(i32x4.eq(v128.load(line), wanted)) |
      (i32x4.bitmask(i32x4.eq(v128.load(line, 16), wanted)) << 4) |
      (i32x4.bitmask(i32x4.eq(v128.load(line, 32), wanted)) << 8) |
      (i32x4.bitmask(i32x4.eq(v128.load(line, 48), wanted)) << 12);
    position = position * LINE + ctz(matches);
  }
  return position;
}

function lowestOf(line: usize): u32 {
  return inline.always(lowestLane(inline.always(lowestOfLine(line))));
}

/** Four of a line's entries, its lowest among them. */
export function lowestOfLine(line: usize): v128 {
  return i32x4.min_u(
    i32x4.min_u(v128.load(line), v128.load(line, 16)),
    i32x4.min_u(v128.load(line, 32), v128.load(line, 48)),
  );
}

export function lowestLane(four: v128): u32 {
  const two = i32x4.min_u(four, v128.shuffle<u32>(four, four, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.min_u(two, v128.shuffle<u32>(two, two, 1, 0, 3, 2)), 0);
}
