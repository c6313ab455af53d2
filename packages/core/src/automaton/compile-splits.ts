import { readRegex } from "../regex/compile.ts";
import { setsIn } from "../regex/expression.ts";
import { assignSymbols, type Symbols } from "../regex/symbols.ts";
import type { Split } from "../words/splits.ts";
import type { Bimachine } from "./bimachine.ts";
import { compose } from "./compose.ts";
import { MAX_SYMBOLS, NotCompilable } from "./limits.ts";
import { minimize } from "./minimize.ts";
import { programOf } from "./program.ts";
import { splitMachine } from "./split-machine.ts";
import { CONTINUATIONS, charAt, unitsStandingFor } from "./units.ts";

/** A sequence of splits as tables. */
export interface Automaton extends Bimachine {
  /** The symbol of each unit. */
  symbols: Symbols;
}

/** A thread's counter and cut tests ask for the same splits, so the last few are kept. */
const compiled = new Map<string, Automaton | NotCompilable>();
const KEPT = 8;

/** Compiles one or more splits, or says why they have to run on RegExp. */
export function compileSplits(splits: readonly Split[]): Automaton | NotCompilable {
  const key = JSON.stringify(splits);
  let result = compiled.get(key);
  if (result) return result;
  try {
    result = automatonOf(splits);
  } catch (error) {
    if (!(error instanceof NotCompilable)) throw error;
    result = error;
  }
  if (compiled.size === KEPT) compiled.clear();
  compiled.set(key, result);
  return result;
}

function automatonOf(splits: readonly Split[]): Automaton {
  const expressions = splits.map(({ regex }) => readRegex(regex));
  const programs = expressions.map(programOf);
  const sets = splits.flatMap(({ standIns }, i) =>
    setsIn(expressions[i]).map((set) => (standIns ? unitsStandingFor(set) : set)),
  );
  const symbols = assignSymbols([CONTINUATIONS, ...sets]);
  if (symbols.examples.length > MAX_SYMBOLS) {
    throw new NotCompilable(`it tells over ${MAX_SYMBOLS} kinds of character apart`);
  }
  const machines = splits.map((split, i) => {
    const chars = symbols.examples.map((unit) => charAt(unit, split.standIns));
    return minimize(splitMachine(split, programs[i], chars));
  });
  return { ...machines.reduce((first, second) => minimize(compose(first, second))), symbols };
}
