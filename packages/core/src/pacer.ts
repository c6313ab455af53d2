const TURN_MS = 50;

/** Lets long work give the event loop a turn now and then, and notice an abort. */
export class Pacer {
  readonly #signal: AbortSignal | undefined;
  #lastTurn = performance.now();

  constructor(signal?: AbortSignal) {
    signal?.throwIfAborted();
    this.#signal = signal;
  }

  get isDue(): boolean {
    return performance.now() - this.#lastTurn >= TURN_MS;
  }

  async pause(): Promise<void> {
    // Browsers have no setImmediate, and Node's timers idle for a millisecond.
    await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    this.#lastTurn = performance.now();
    this.#signal?.throwIfAborted();
  }
}
