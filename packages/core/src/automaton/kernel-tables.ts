import { fillSymbols } from "../regex/symbols.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import { END, Mark, markOf, START, stateOf } from "./bimachine.ts";
import type { Automaton } from "./compile-splits.ts";
import { continuationUnit } from "./units.ts";

/** What assembly/scan/automaton.ts exports. It describes the layout of the tables. */
export interface AutomatonExports {
  /** A `WebAssembly.Memory`, a type that users of Node without the DOM library do not have. */
  memory: { readonly buffer: ArrayBuffer };
  reserveAutomaton(symbols: number, futures: number, states: number): number;
  linkAutomaton(firstContinuationUnit: number): void;
}

const REMOVED = 0x8000;

/** Copies an automaton into a kernel, whose class table is at `classTable`. */
export function loadAutomaton(
  kernel: AutomatonExports,
  classTable: number,
  { backward, forward, symbols }: Automaton,
): void {
  const symbolCount = symbols.examples.length;
  const address = kernel.reserveAutomaton(symbolCount, backward.length, forward.length);
  const { buffer } = kernel.memory;
  fillSymbols(new Uint8Array(buffer, classTable, CODE_POINTS), symbols);
  const entries = new Uint16Array(
    buffer,
    address,
    2 * backward.length * (symbolCount + forward.length),
  );
  let at = 0;
  for (const endsDocument of [false, true]) {
    for (let symbol = 0; symbol < symbolCount; symbol++) {
      for (const row of backward) entries[at++] = 2 * (endsDocument ? backward[END] : row)[symbol];
    }
  }
  for (const startsDocument of [false, true]) {
    for (let future = 0; future < backward.length; future++) {
      for (const row of forward)
        entries[at++] = encodeMove((startsDocument ? forward[START] : row)[future]);
    }
  }
  kernel.linkAutomaton(continuationUnit(0));
}

function encodeMove(move: number): number {
  const mark = markOf(move);
  return (
    2 * stateOf(move) + (mark === Mark.None ? 0 : 1) + (mark === Mark.RemovedWord ? REMOVED : 0)
  );
}
