// The rules of src/learn/rules.ts. The host is asked only about those that it has set.

declare function isForbidden(left: u32, right: u32): bool;
declare function winsTie(left: u32, right: u32, otherLeft: u32, otherRight: u32): bool;

let hasForbidden = false;
export let hasTieOrder = false;

export function setRules(forbidden: bool, tieOrder: bool): void {
  hasForbidden = forbidden;
  hasTieOrder = tieOrder;
}

// @inline
export function isPairForbidden(pair: u64): bool {
  return hasForbidden && isForbidden(<u32>(pair >> 32), <u32>pair);
}

/** Whether a pair comes no later than another of the same count. The highest u64 is the last. */
export function reachesInTie(pair: u64, other: u64): bool {
  if (pair === other || max(pair, other) === u64.MAX_VALUE) return pair <= other;
  return winsTie(<u32>(pair >> 32), <u32>pair, <u32>(other >> 32), <u32>other);
}
