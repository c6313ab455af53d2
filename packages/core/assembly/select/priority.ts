// The order of merging. A pair is a u64 with its left id on top, so that by default the smaller
// wins a tie. A priority is a place in that order, and takes 16 bytes: a count (f64), then a pair.

import { hasTieOrder, reachesInTie } from "./rules";

export const PRIORITY: u32 = 16;
export const PAIR: u32 = 8;

// @inline
export function pairOf(left: u32, right: u32): u64 {
  return ((<u64>left) << 32) | right;
}

/** Whether a pair would be merged no later than the one at this priority. */
// @inline
export function reaches(count: f64, pair: u64, priority: usize): bool {
  const least = load<f64>(priority);
  if (hasTieOrder && count === least) return reachesInTie(pair, load<u64>(priority, PAIR));
  return <bool>(
    (<u32>(count > least) | (<u32>(count === least) & <u32>(pair <= load<u64>(priority, PAIR))))
  );
}

// @inline
export function priorityReaches(priority: usize, other: usize): bool {
  return reaches(load<f64>(priority), load<u64>(priority, PAIR), other);
}

// @inline
export function copyPriority(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
}

/** The last place among the pairs of this count. */
export function setLastOf(priority: usize, count: f64): void {
  store<f64>(priority, count);
  store<u64>(priority, u64.MAX_VALUE, PAIR);
}
