import { MAX_ENTRIES, MAX_STATES, NotCompilable } from "./limits.ts";

/**
 * Splits a document in two passes over its bytes, each one table look-up a byte. The first goes
 * backward, and leaves at each byte a *future*: all that matters about the text from there on. The
 * second goes forward over the futures, and marks where words start.
 */
export interface Bimachine {
  /** `backward[future][symbol]` is the future of the byte before, if that has this symbol. */
  backward: Uint16Array[];
  /** `forward[state][future]` is a move: the byte's mark, and the state after it. */
  forward: Uint16Array[];
}

/** The future at the end of a document. */
export const END = 0;
/** The state at its start. */
export const START = 0;

/** Whether a word starts at a byte. */
export const Mark = { None: 0, Word: 1, RemovedWord: 2 } as const;

export function move(state: number, mark: number): number {
  return (state << 2) | mark;
}

export function stateOf(move: number): number {
  return move >> 2;
}

export function markOf(move: number): number {
  return move & 3;
}

/**
 * Makes a table with a row for every state that can be reached from `first`, which gets row 0. A
 * state is a list of numbers below 2^16, and `indexOf` gives its row.
 */
export function tabulate(
  first: number[],
  columns: number,
  entry: (state: number[], column: number, indexOf: (state: number[]) => number) => number,
): { states: number[][]; rows: Uint16Array[] } {
  const states: number[][] = [];
  const indexes = new Map<string, number>();
  const indexOf = (state: number[]): number => {
    const key = String.fromCharCode(...state);
    const known = indexes.get(key);
    if (known !== undefined) return known;
    if (states.length === MAX_STATES || (states.length + 1) * columns > MAX_ENTRIES) {
      throw new NotCompilable(`a table would pass ${MAX_STATES} rows or ${MAX_ENTRIES} entries`);
    }
    indexes.set(key, states.length);
    return states.push(state) - 1;
  };
  indexOf(first);
  const rows: Uint16Array[] = [];
  for (const state of states) {
    const row = new Uint16Array(columns);
    for (let column = 0; column < columns; column++) row[column] = entry(state, column, indexOf);
    rows.push(row);
  }
  return { states, rows };
}
