import type { Task } from "../../corpus/plan/tasks.ts";

/** Small tasks go to a thread together, up to this many. */
const MAX_TASKS = 64;

/**
 * Work stealing. Each thread has a queue of adjacent tasks, which have more words in common than
 * distant ones. A thread whose queue is empty steals the second half of the longest one.
 */
export class Schedule {
  readonly #tasks: readonly Task[];
  /** The bytes of the tasks before each one. */
  readonly #before = [0];
  readonly #queues: { next: number; end: number }[];
  readonly #bytesAtOnce: number;

  constructor(tasks: readonly Task[], threads: number, bytesAtOnce: number) {
    this.#tasks = tasks;
    this.#bytesAtOnce = bytesAtOnce;
    for (const [i, task] of tasks.entries())
      this.#before.push(this.#before[i] + Math.max(1, task.bytes));
    const bound = (thread: number): number =>
      this.#indexAt((this.#before[tasks.length] * thread) / threads, 0, tasks.length);
    this.#queues = Array.from({ length: threads }, (_, i) => ({
      next: bound(i),
      end: i + 1 < threads ? bound(i + 1) : tasks.length,
    }));
  }

  /** A thread's next tasks; none when all are given out. */
  next(thread: number): Task[] {
    const before = this.#before;
    const own = this.#queues[thread];
    if (own.next === own.end) {
      const left = ({ next, end }: typeof own): number => before[end] - before[next];
      const longest = this.#queues.reduce((a, b) => (left(b) > left(a) ? b : a));
      if (left(longest) === 0) return [];
      own.end = longest.end;
      own.next = longest.end = this.#indexAt(
        before[longest.next] + left(longest) / 2,
        longest.next,
        longest.end - 1,
      );
    }
    const first = own.next;
    own.next = this.#indexAt(
      before[first] + this.#bytesAtOnce,
      first + 1,
      Math.min(own.end, first + MAX_TASKS),
    );
    return this.#tasks.slice(first, own.next);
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
