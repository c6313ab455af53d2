import { CODE_POINTS } from "../unicode/runs.ts";
import type { CharSet } from "./char-set.ts";

/** Characters that no set tells apart share a symbol: `\p{L}+|\d` has three. */
export interface Symbols {
  /** All code points from U+0000 up, as runs of one symbol. */
  runs: { start: number; end: number; symbol: number }[];
  /** One code point of each symbol. */
  examples: number[];
}

export function assignSymbols(sets: readonly CharSet[]): Symbols {
  const distinct = [...new Map(sets.map((set) => [set.join(), set])).values()];
  // At each edge, the sets that begin or end there.
  const toggles = new Map<number, bigint>([[0, 0n]]);
  for (const [index, set] of distinct.entries()) {
    const bit = 1n << BigInt(index);
    for (const edge of set) toggles.set(edge, (toggles.get(edge) ?? 0n) ^ bit);
  }
  toggles.delete(CODE_POINTS);
  const starts = [...toggles.keys()].sort((a, b) => a - b);

  const examples: number[] = [];
  const known = new Map<string, number>();
  let owners = 0n;
  const runs = starts.map((start, i) => {
    owners ^= toggles.get(start) ?? 0n;
    const key = owners.toString(32);
    const symbol = known.get(key) ?? examples.push(start) - 1;
    known.set(key, symbol);
    return { start, end: starts[i + 1] ?? CODE_POINTS, symbol };
  });
  return { runs, examples };
}

/** Writes each code point's symbol into a zeroed table. Symbol 0 leaves its pages untouched. */
export function fillSymbols<Table extends Uint8Array | Uint16Array>(
  table: Table,
  { runs }: Symbols,
): Table {
  for (const { start, end, symbol } of runs) if (symbol !== 0) table.fill(symbol, start, end);
  return table;
}
