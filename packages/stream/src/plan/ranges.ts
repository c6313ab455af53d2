// Sets of positions, as sorted ranges that neither overlap nor touch.
import type { Range } from "./plan.ts";

export function unite(ranges: readonly Range[]): Range[] {
  const united: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = united.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) united.push([start, end]);
  }
  return united;
}

/** The index of the first range that ends after a position. */
function firstAfter(set: readonly Range[], position: number): number {
  let low = 0;
  for (let high = set.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (set[middle][1] <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function overlap(a: readonly Range[], b: readonly Range[]): boolean {
  return a.some(([start, end]) => (b[firstAfter(b, start)]?.[0] ?? end) < end);
}

/** The parts of a range that are not in a set. */
export function subtract([start, end]: Range, set: readonly Range[]): Range[] {
  const rest: Range[] = [];
  for (let i = firstAfter(set, start); i < set.length && set[i][0] < end; i++) {
    if (start < set[i][0]) rest.push([start, set[i][0]]);
    start = set[i][1];
  }
  if (start < end) rest.push([start, end]);
  return rest;
}
