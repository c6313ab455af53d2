import type { PackedList } from "../../corpus/files/packed-list.ts";
import type { Task } from "../../corpus/plan/tasks.ts";

/** Small tasks go to a thread together, up to this many. */
const MAX_TASKS = 64;

/**
 * Work stealing. Each thread has a queue of adjacent tasks, which have more words in common than
 * distant ones. A thread whose queue is empty steals the second half of the longest one.
 */
export class Schedule {
  readonly #tasks: PackedList<Task>;
  /** The bytes of the tasks before each one. */
  readonly #before: Float64Array;
  readonly #queues: { next: number; end: number }[];
  readonly #bytesAtOnce: number;

  constructor(tasks: PackedList<Task>, threads: number, bytesAtOnce: number) {
    this.#tasks = tasks;
    this.#bytesAtOnce = bytesAtOnce;
    this.#before = new Float64Array(tasks.length + 1);
    let index = 0;
    for (const { bytes } of tasks)
      this.#before[index + 1] = this.#before[index++] + Math.max(1, bytes);
    const bound = (thread: number): number =>
      this.#indexAt((this.#before[tasks.length] * thread) / threads, 0, tasks.length);
    this.#queues = Array.from({ length: threads }, (_, i) => ({
      next: bound(i),
      end: i + 1 < threads ? bound(i + 1) : tasks.length,
    }));
  }

  /** A thread's tasks, a few at a time, until all are given out. */
  *turnsOf(thread: number): Generator<Task[]> {
    const [before, own] = [this.#before, this.#queues[thread]];
    const left = ({ next, end }: typeof own): number => before[end] - before[next];
    for (;;) {
      if (own.next === own.end) {
        const longest = this.#queues.reduce((a, b) => (left(b) > left(a) ? b : a));
        if (left(longest) === 0) return;
        const half = before[longest.next] + left(longest) / 2;
        own.end = longest.end;
        own.next = longest.end = this.#indexAt(half, longest.next, longest.end - 1);
      }
      const [first, last] = [own.next, Math.min(own.end, own.next + MAX_TASKS)];
      own.next = this.#indexAt(before[first] + this.#bytesAtOnce, first + 1, last);
      yield this.#tasks.slice(first, own.next);
    }
  }

  /** The first index from `low` with at least these bytes before it, or else `high`. */
  #indexAt(bytes: number, low: number, high: number): number {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#before[middle] < bytes) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
