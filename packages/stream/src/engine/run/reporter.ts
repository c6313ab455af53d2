import { noTotals, sumTotals, type TextTotals } from "../../corpus/documents/totals.ts";
import type { Notice } from "../../corpus/files/notice.ts";
import type { Phase, RunEvent, RunSummary } from "./events.ts";
import { peakMemoryBytes } from "./machine.ts";
import { Trace } from "./trace.ts";

const PROGRESS_MS = 100;
const MAX_WARNINGS = 100;

export type PassProgress = Extract<RunEvent, { type: "progress" }>["pass"];

/** Sends a run's progress, notes and warnings to the caller, and keeps its summary and trace. */
export class Reporter {
  /** The recipe node that it reports for, if any. */
  readonly node: string | undefined;
  readonly trace: Trace;
  /** Each phase fills in its part. */
  readonly stats: Omit<RunSummary, "seconds" | "peakMemoryBytes"> = {
    ...noTotals(),
    bytesReused: 0,
    distinctWords: 0,
    merges: 0,
    mergesReused: 0,
    warnings: [],
    phases: {},
  };

  readonly #onEvent: ((event: RunEvent) => void) | undefined;
  readonly #parent: Reporter | undefined;
  readonly #startMs = performance.now();
  readonly #said = new Set<string>();
  #progressMs = Number.NEGATIVE_INFINITY;

  constructor(
    onEvent?: (event: RunEvent) => void,
    parent?: Reporter,
    node?: string,
    trace = parent?.trace ?? new Trace(),
  ) {
    this.#onEvent = onEvent;
    this.#parent = parent;
    this.node = node;
    this.trace = trace;
  }

  /** A reporter with a summary of its own, whose events name a recipe node. */
  forNode(node: string): Reporter {
    return new Reporter(this.#onEvent, this, node);
  }

  /** A reporter for one step of a phase. Its messages come here, and its progress goes to `onDone`. */
  forStep(onDone: (done: number) => void): Reporter {
    const onEvent = (event: RunEvent): void =>
      event.type === "progress" ? onDone(event.done) : this.relay(event);
    return new Reporter(onEvent, undefined, undefined, this.trace);
  }

  addTotals(totals: TextTotals): void {
    Object.assign(this.stats, sumTotals([{ totals: this.stats }, { totals }]));
  }

  summary(): RunSummary {
    return {
      ...this.stats,
      warnings: [...this.stats.warnings],
      phases: { ...this.stats.phases },
      seconds: (performance.now() - this.#startMs) / 1000,
      peakMemoryBytes: peakMemoryBytes(),
    };
  }

  /** Starts a phase, and returns the function that finishes it. */
  begin(phase: Phase): () => void {
    const startMs = performance.now();
    this.#progressMs = Number.NEGATIVE_INFINITY;
    const endSpan = this.trace.begin("main", phase);
    return () => {
      endSpan();
      this.finished(phase, (performance.now() - startMs) / 1000);
    };
  }

  finished(phase: Phase, seconds: number): void {
    for (const { stats } of this.#parent ? [this, this.#parent] : [this]) {
      stats.phases[phase] = (stats.phases[phase] ?? 0) + seconds;
    }
    this.#emit({ type: "finished", phase, seconds, summary: this.summary() });
  }

  progress(phase: Phase, done: number, total: number | null, pass?: PassProgress): void {
    const startsPass = pass?.fraction === 0;
    if (!startsPass && performance.now() - this.#progressMs < PROGRESS_MS) return;
    this.#progressMs = performance.now();
    const amounts = { done: Math.min(done, total ?? done), total };
    this.#emit({ type: "progress", phase, ...amounts, ...(pass && { pass }) });
  }

  /** Says each thing once, however many threads report it. */
  say(type: "note" | "warning", message: string, hint?: string): void {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    for (const { stats } of this.#parent ? [this, this.#parent] : [this]) {
      if (type === "warning" && stats.warnings.length < MAX_WARNINGS) stats.warnings.push(message);
    }
    this.#emit({ type, message, ...(hint && { hint }) });
  }

  sayAll(notices: readonly Notice[]): void {
    for (const { type, message, hint } of notices) this.say(type, message, hint);
  }
  /** For a function that takes `onProgress`, and only says things. */
  readonly relay = (event: RunEvent): void => {
    if ("message" in event) this.say(event.type, event.message, event.hint);
  };

  #emit(event: RunEvent): void {
    this.#onEvent?.(this.node === undefined ? event : { ...event, node: this.node });
  }
}
