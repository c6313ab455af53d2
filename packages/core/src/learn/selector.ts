import { wasmBase64 } from "../kernel/generated/selector.ts";
import { instantiate } from "../kernel/instantiate.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The pairs' counts and their order (see assembly/select). A pair is known by a number, never 0. */
export interface Selector {
  memory: WebAssembly.Memory;
  heapTop(): number;
  reserve(pairs: number, vocabSize: number, rows: number): void;
  setRules(hasForbidden: boolean, hasTieOrder: boolean): void;
  /** No pair after this one is ever tracked. */
  setLowestFloor(count: number, left: number, right: number): void;
  /** Forgets all pairs. From now on, those below this count are not tracked. */
  reset(minCount: number): void;
  tracksAll(): number;
  /** Returns how many pairs are tracked. */
  gatherCandidates(): number;

  startReports(): void;
  reserveReport(bytes: number): number;
  nextSection(): void;
  ignoreSuccessor(token: number): void;
  addSuccessors(left: number): void;
  updateCounts(left: number, right: number, merged: number): void;
  keptAddress(): number;
  keptNumbers(): number;

  /** Chooses the best pairs, as many as these limits allow, to have lists. */
  startRound(pairs: number, positions: number, segments: number): void;
  nextListed(number: number): number;
  /** 0 if the best pair may be one without lists. */
  best(): number;
  removeBest(best: number): void;
  leftOf(number: number): number;
  rightOf(number: number): number;
  countOf(number: number): number;
  occurrencesOf(number: number): number;
}

export function newSelector(vocabulary: Vocabulary): Selector {
  const rules = {
    isForbidden: (left: number, right: number) => vocabulary.forbids(left, right),
    winsTie: (left: number, right: number, otherLeft: number, otherRight: number) =>
      vocabulary.compareTie(left, right, otherLeft, otherRight) < 0,
  };
  const selector = instantiate<Selector>(wasmBase64, { imports: { rules } });
  selector.setRules(Boolean(vocabulary.rules.forbids), Boolean(vocabulary.rules.compareTies));
  return selector;
}

/** Readies the segments' reports to be read, a section at a time. */
export function receiveReports(selector: Selector, reports: readonly Float64Array[]): void {
  selector.startReports();
  for (const report of reports) {
    const address = selector.reserveReport(report.byteLength) >>> 0;
    new Float64Array(selector.memory.buffer, address, report.length).set(report);
  }
}

/** The lists that the latest merges should keep, as `Operation.Merge` gives them. */
export function keptLists(selector: Selector): Float64Array {
  const address = selector.keptAddress() >>> 0;
  return new Float64Array(selector.memory.buffer, address, selector.keptNumbers());
}
