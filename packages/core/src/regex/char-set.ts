import { CODE_POINTS } from "../unicode/runs.ts";

/** Code points, as the starts and ends of ranges: `[97, 100, 120, 121]` is a, b, c and x. */
export type CharSet = readonly number[];

export function range(first: number, last: number = first): CharSet {
  return [first, last + 1];
}

export function charsOf(text: string): CharSet {
  return union(Array.from(text, (char) => range(char.codePointAt(0) ?? 0)));
}

export function union(sets: readonly CharSet[]): CharSet {
  const ranges = sets.flatMap(rangesOf).sort(([a], [b]) => a - b);
  const edges: number[] = [];
  for (const [start, end] of ranges) {
    const last = edges.length - 1;
    if (last > 0 && start <= edges[last]) edges[last] = Math.max(edges[last], end);
    else edges.push(start, end);
  }
  return edges;
}

export function complement(set: CharSet): CharSet {
  const edges = set[0] === 0 ? set.slice(1) : [0, ...set];
  return edges.at(-1) === CODE_POINTS ? edges.slice(0, -1) : [...edges, CODE_POINTS];
}

export function intersection(sets: readonly CharSet[]): CharSet {
  return complement(union(sets.map(complement)));
}

export function has(set: CharSet, codePoint: number): boolean {
  let low = 0;
  for (let high = set.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (set[middle] <= codePoint) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}

function rangesOf(set: CharSet): [start: number, end: number][] {
  return Array.from({ length: set.length / 2 }, (_, i) => [set[2 * i], set[2 * i + 1]]);
}
