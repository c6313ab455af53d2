// Passes arrays of numbers one way between two threads, through shared memory. The learner sends
// thousands of messages a second, so a waiting thread spins for a moment before it sleeps.
// A long wait yields now and then, so that the caller can hear of signals and of a thread's death.
//
// The header is three i32: whether a part is waiting, its length, and the whole message's length.

const HEADER_BYTES = 64;
const STATE = 0;
const PART_LENGTH = 1;
const MESSAGE_LENGTH = 2;
const EMPTY = 0;
const FULL = 1;
const PART_NUMBERS = 1 << 16;
/** About a tenth of a millisecond, which is what waking a sleeper can take, and two milliseconds. */
const MIN_SPINS = 10_000;
const MAX_SPINS = 200_000;
const SLEEP_MS = 50;

export function newMailbox(): SharedArrayBuffer {
  return new SharedArrayBuffer(HEADER_BYTES + 8 * PART_NUMBERS);
}

export class Mailbox {
  readonly #header: Int32Array;
  readonly #part: Float64Array;
  #message = new Float64Array(PART_NUMBERS);
  #spins = MAX_SPINS;

  constructor(memory: SharedArrayBuffer) {
    this.#header = new Int32Array(memory, 0, 3);
    this.#part = new Float64Array(memory, HEADER_BYTES);
  }

  /** Whether `write` would have to wait. */
  get isFull(): boolean {
    return Atomics.load(this.#header, STATE) === FULL;
  }

  /** Waits while the previous part has not been read. */
  *write(message: Float64Array): Generator<void, void> {
    let offset = 0;
    do {
      const part =
        message.length <= PART_NUMBERS ? message : message.subarray(offset, offset + PART_NUMBERS);
      while (!this.#waitWhile(FULL)) yield;
      this.#part.set(part);
      this.#header[PART_LENGTH] = part.length;
      this.#header[MESSAGE_LENGTH] = message.length;
      this.#become(FULL);
      offset += part.length;
    } while (offset < message.length);
  }

  /** Waits until a message is there. It is valid until the next call. */
  *read(): Generator<void, Float64Array> {
    for (let offset = 0; ; ) {
      while (!this.#waitWhile(EMPTY)) yield;
      const length = this.#header[MESSAGE_LENGTH];
      if (length > this.#message.length) this.#message = new Float64Array(length);
      this.#message.set(this.#part.subarray(0, this.#header[PART_LENGTH]), offset);
      offset += this.#header[PART_LENGTH];
      this.#become(EMPTY);
      if (offset === length) return this.#message.subarray(0, length);
    }
  }

  /** Returns false if it gave up for now. */
  #waitWhile(state: number): boolean {
    const limit = this.#spins;
    let spins = 0;
    for (; Atomics.load(this.#header, STATE) === state; spins++) {
      if (spins >= limit && Atomics.wait(this.#header, STATE, state, SLEEP_MS) === "timed-out")
        return false;
    }
    // Spinning that does not pay may be keeping the other thread from a core.
    if (spins > limit) this.#spins = Math.max(MIN_SPINS, limit - (limit >> 2));
    else if (spins > 0) this.#spins = Math.min(MAX_SPINS, 2 * limit);
    return true;
  }

  #become(state: number): void {
    Atomics.store(this.#header, STATE, state);
    Atomics.notify(this.#header, STATE);
  }
}
