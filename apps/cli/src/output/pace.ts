import type { Progress } from "./phases.ts";

/** Merges speed up a hundredfold as learning goes on, so only the recent past predicts the rest. */
const WINDOW_MS = 10_000;

/** The latest progress of a phase, and its recent rate. */
export class Pace {
  latest: Progress | undefined;
  #samples: { done: number; atMs: number }[] = [];

  add(progress: Progress, atMs: number): void {
    if (progress.phase !== this.latest?.phase) this.#samples = [];
    this.latest = progress;
    this.#samples.push({ done: progress.done, atMs });
    while (this.#samples.length > 2 && atMs - this.#samples[0].atMs > WINDOW_MS)
      this.#samples.shift();
  }

  /** From the first sample, not from zero: what a checkpoint gave took no time. */
  perSecond(nowMs: number): number {
    if (!this.latest) return 0;
    const [first] = this.#samples;
    return nowMs > first.atMs ? (1000 * (this.latest.done - first.done)) / (nowMs - first.atMs) : 0;
  }
}
