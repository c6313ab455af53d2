import { wasmBase64 } from "../kernel/generated/ranker.ts";
import { instantiate } from "../kernel/instantiate.ts";

/** The pairs' counts and their order (see assembly/rank). A pair is known by a number, never 0. */
export interface Ranking {
  memory: WebAssembly.Memory;
  heapTop(): number;
  reserve(pairs: number, vocabSize: number, maxTokenBytes: number, rows: number): void;
  setLength(token: number, bytes: number): void;
  /** Forgets all pairs. From now on, those below this count are not followed. */
  reset(minCount: number): void;
  follows(count: number): number;
  /** Returns how many pairs are followed. */
  gatherCandidates(): number;

  startReports(): void;
  reserveReport(bytes: number): number;
  nextSection(): void;
  ignoreFollower(token: number): void;
  addFollowers(left: number): void;
  account(left: number, right: number, merged: number): void;
  keptAddress(): number;
  keptNumbers(): number;

  /** Chooses the best pairs, as many as these limits allow, to have lists. */
  startRound(pairs: number, positions: number, segments: number): void;
  nextListed(number: number): number;
  /** 0 if the best pair may be one without lists. */
  best(): number;
  retire(best: number): void;
  leftOf(number: number): number;
  rightOf(number: number): number;
  countOf(number: number): number;
  occurrencesOf(number: number): number;
}

export function newRanking(): Ranking {
  return instantiate<Ranking>(wasmBase64);
}

/** Readies the segments' reports to be read, a section at a time. */
export function receiveReports(ranking: Ranking, reports: readonly Float64Array[]): void {
  ranking.startReports();
  for (const report of reports) {
    const address = ranking.reserveReport(report.byteLength) >>> 0;
    new Float64Array(ranking.memory.buffer, address, report.length).set(report);
  }
}

/** The lists that the accounted sections should keep, as `Operation.Merge` gives them. */
export function keptLists(ranking: Ranking): Float64Array {
  const address = ranking.keptAddress() >>> 0;
  return new Float64Array(ranking.memory.buffer, address, ranking.keptNumbers());
}
