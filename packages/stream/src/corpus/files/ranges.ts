/**
 * A stretch of one file, `[start, end)`, in positions that mean the same whatever the shard size,
 * chunk size or thread count, so that ranges from different runs can be compared and added.
 *
 * In a seekable file the format picks the unit (bytes, rows). Any position may bound a range: the
 * reader moves both bounds to the next place where the file can be cut. In any other file, a
 * position is the number of text bytes plus the number of finished documents before it.
 */
export type Range = [start: number, end: number];

/** The end of a file's last range, as its length may be unknown. `[0, END]` is a whole file. */
export const END: number = Number.MAX_SAFE_INTEGER;

// A set of positions is a list of sorted ranges that neither overlap nor touch.

/** One value for all the files that are covered whole. It must not be changed. */
export const WHOLE: Range[] = [[0, END]];

export const isWhole = (set: readonly Range[]): boolean =>
  set.some(([start, end]) => start === 0 && end === END);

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
