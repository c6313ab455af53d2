import type { Progress } from "./phases.ts";

/** Merges speed up a hundredfold as learning goes on, so only the recent past predicts the rest. */
const WINDOW_MS = 10_000;
/** A phase's first moments go to starting threads, and would forecast hours for a job of seconds. */
const MIN_SPAN_MS = 1000;

/** The latest progress of a phase, and its recent rate. */
export class ProgressRate {
  latest: Progress | undefined;
  #samples: { done: number; atMs: number }[] = [];

  add(progress: Progress, atMs: number): void {
    if (progress.phase !== this.latest?.phase) this.#samples = [];
    this.latest = progress;
    this.#samples.push({ done: progress.done, atMs });
    // One sample from before the window stays, so a long pause does not leave too short a span.
    while (this.#samples.length > 2 && atMs - this.#samples[1].atMs > WINDOW_MS) {
      this.#samples.shift();
    }
  }

  /** From the first sample, not from zero: what a checkpoint gave took no time. */
  perSecond(nowMs: number): number {
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    if (!last || last.atMs - first.atMs < MIN_SPAN_MS) return 0;
    return (1000 * (last.done - first.done)) / (nowMs - first.atMs);
  }
}
