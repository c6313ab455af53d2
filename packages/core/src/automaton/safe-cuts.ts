import { fillSymbols } from "../regex/symbols.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import { type Bimachine, END, markOf, START, stateOf } from "./bimachine.ts";
import type { Automaton } from "./compile-splits.ts";
import { unitsOf } from "./units.ts";

/**
 * Proves from the tables that a document may be cut between two characters, whatever surrounds
 * them. The text before the cut must be marked as if it ended there, and the text after it as if it
 * began there. With `insideWords`, the cut itself may be a new end of a word.
 */
export function createSafeCutTest(
  automaton: Automaton,
  { insideWords } = { insideWords: false },
): (left: number, right: number) => boolean {
  // Many runs never need a cut.
  let prover: CutProver | undefined;
  return (left, right) => {
    prover ??= new CutProver(automaton, insideWords);
    return prover.between(left, right);
  };
}

class CutProver {
  readonly #machine: Bimachine;
  readonly #insideWords: boolean;
  readonly #symbols: Uint8Array;
  /** For each future, the states in which some text reaches it. */
  readonly #states: Set<number>[];
  /** By the symbols of the two characters. */
  readonly #verdicts = new Map<number, Map<number, boolean>>();
  /** By a pair of futures. */
  readonly #agreements = new Map<number, boolean>();

  constructor(automaton: Automaton, insideWords: boolean) {
    this.#insideWords = insideWords;
    this.#machine = automaton;
    this.#symbols = fillSymbols(new Uint8Array(CODE_POINTS), automaton.symbols);
    this.#states = reachableStates(automaton);
  }

  between(left: number, right: number): boolean {
    const [before, after] = [this.#symbolsOf(left), this.#symbolsOf(right)];
    const verdicts = this.#verdicts.get(keyOf(before)) ?? new Map<number, boolean>();
    let verdict = verdicts.get(keyOf(after));
    if (verdict === undefined) {
      const futures = this.#machine.backward.map((_, future) => this.#futuresOf(after, future)[0]);
      verdict = [...new Set(futures)].every((future) => this.#isSafe(before, future));
      this.#verdicts.set(keyOf(before), verdicts.set(keyOf(after), verdict));
    }
    return verdict;
  }

  #symbolsOf(codePoint: number): number[] {
    return unitsOf(codePoint).map((unit) => this.#symbols[unit]);
  }

  /** The future of each byte of a character. */
  #futuresOf(symbols: number[], after: number): number[] {
    const futures = [...symbols, after];
    for (let i = symbols.length; i-- > 0; ) {
      futures[i] = this.#machine.backward[futures[i + 1]][symbols[i]];
    }
    return futures.slice(0, -1);
  }

  #isSafe(symbols: number[], after: number): boolean {
    const { forward } = this.#machine;
    const [whole, cut] = [this.#futuresOf(symbols, after), this.#futuresOf(symbols, END)];
    for (const state of this.#states[whole[0]]) {
      let [wholeState, cutState] = [state, state];
      for (let i = 0; i < symbols.length; i++) {
        const [wholeMove, cutMove] = [forward[wholeState][whole[i]], forward[cutState][cut[i]]];
        if (markOf(wholeMove) !== markOf(cutMove)) return false;
        [wholeState, cutState] = [stateOf(wholeMove), stateOf(cutMove)];
      }
      const [goingOn, afresh] = [forward[wholeState][after], forward[START][after]];
      if (this.#insideWords ? stateOf(goingOn) !== stateOf(afresh) : goingOn !== afresh)
        return false;
    }
    const key = pair(whole[0], cut[0]);
    const agrees = this.#agreements.get(key) ?? this.#agreeBefore(whole[0], cut[0]);
    this.#agreements.set(key, agrees);
    return agrees;
  }

  /** Whether all text makes the same moves in front of either future. */
  #agreeBefore(whole: number, cut: number): boolean {
    const { backward, forward } = this.#machine;
    // A map's iterator goes on to the entries that are added meanwhile.
    const pairs = new Map([[pair(whole, cut), [whole, cut]]]);
    for (const [wholeAfter, cutAfter] of pairs.values()) {
      for (const [symbol, a] of backward[wholeAfter].entries()) {
        const b = backward[cutAfter][symbol];
        if (a === b) continue;
        for (const state of this.#states[a]) {
          if (forward[state][a] !== forward[state][b]) return false;
        }
        pairs.set(pair(a, b), [a, b]);
      }
    }
    return true;
  }
}

function reachableStates({ backward, forward }: Bimachine): Set<number>[] {
  const successors = backward.map(() => new Set<number>());
  for (const [after, row] of backward.entries())
    for (const future of row) successors[future].add(after);
  const states = backward.map(() => new Set([START]));
  const pending = backward.map((_, future) => [START, future]);
  for (const [state, future] of pending) {
    const next = stateOf(forward[state][future]);
    for (const after of successors[future]) {
      if (states[after].has(next)) continue;
      states[after].add(next);
      pending.push([next, after]);
    }
  }
  return states;
}

/** Symbol 0 is never a continuation byte's, so characters of different lengths differ. */
function keyOf(symbols: number[]): number {
  return symbols.reduceRight((key, symbol) => (key << 8) | symbol, 0);
}

function pair(a: number, b: number): number {
  return (a << 16) | b;
}
