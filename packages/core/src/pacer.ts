const TURN_MS = 20;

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

  async pause(signal: AbortSignal | undefined = this.#signal): Promise<void> {
    // Browsers have no setImmediate, and Node's timers idle for a millisecond.
    await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    this.#lastTurn = performance.now();
    signal?.throwIfAborted();
  }
}

/** For loops over synchronous reads, which cost a tenth of a trip through Node's thread pool. */
export const threadPacer: Pacer = /* @__PURE__ */ new Pacer();
