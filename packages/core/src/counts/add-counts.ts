import { BlockReader, BlockWriter, type Counts } from "./block.ts";

/** As many bytes as a double holds exactly. */
const KEY_BYTES = 6;

class Cursor extends BlockReader {
  /** The word's first bytes as a number, which settles most comparisons. */
  key = 0;
  readonly weight: number;
  readonly blocks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;

  constructor(counts: Counts, weight: number) {
    super();
    this.weight = weight;
    this.blocks =
      Symbol.asyncIterator in counts ? counts[Symbol.asyncIterator]() : counts[Symbol.iterator]();
  }

  /** Moves to the next word of this block, if it has one. */
  step(): boolean {
    if (!this.next()) return false;
    const { bytes, start, end } = this;
    let key = 0;
    for (let i = start; i < start + KEY_BYTES; i++) key = key * 256 + (i < end ? bytes[i] : 0);
    this.key = key;
    return true;
  }

  /** Moves to the first word of the next block, if there is one. */
  async refill(): Promise<boolean> {
    for (let block = await this.blocks.next(); !block.done; block = await this.blocks.next()) {
      this.open(block.value);
      if (this.step()) return true;
    }
    return false;
  }
}

function compare(a: Cursor, b: Cursor): number {
  if (a.key !== b.key) return a.key - b.key;
  let i = a.start + KEY_BYTES;
  let j = b.start + KEY_BYTES;
  for (; i < a.end && j < b.end; i++, j++) {
    if (a.bytes[i] !== b.bytes[j]) return a.bytes[i] - b.bytes[j];
  }
  return a.end - a.start - (b.end - b.start);
}

/** Restores a min-heap of cursors after its top has moved on. */
function sinkTop(heap: Cursor[]): void {
  const top = heap[0];
  let hole = 0;
  for (let child = 1; child < heap.length; child = 2 * hole + 1) {
    if (child + 1 < heap.length && compare(heap[child + 1], heap[child]) < 0) child++;
    if (compare(top, heap[child]) <= 0) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = top;
}

/** Weights are multiples of one over this. */
export const WEIGHT_SCALE = 1024;

/** A running merge. A word's weighted count is summed in two parts, so that both stay exact. */
class Sum {
  readonly heap: Cursor[];
  readonly out = new BlockWriter();
  #whole = 0;
  #fraction = 0;
  /** Whether the top cursor's word has been taken, and it needs its next block. */
  isStarved = false;

  constructor(cursors: Cursor[]) {
    this.heap = cursors.sort(compare);
  }

  /** Merges until the output is full or the top cursor is starved. */
  run(): void {
    const { heap, out } = this;
    while (!out.isFull) {
      const top = heap[0];
      this.#take(top);
      const repeats =
        (heap.length > 1 && compare(top, heap[1]) === 0) ||
        (heap.length > 2 && compare(top, heap[2]) === 0);
      if (!repeats) this.#write(top);
      this.isStarved = !top.step();
      if (this.isStarved) return;
      sinkTop(heap);
    }
  }

  #take({ count, weight }: Cursor): void {
    if (weight === 1) {
      this.#whole += count;
    } else {
      const rest = count % WEIGHT_SCALE;
      this.#whole += (count - rest) * weight;
      this.#fraction += rest * weight;
    }
  }

  #write({ bytes, start, end }: Cursor): void {
    const count = this.#whole + Math.floor(this.#fraction + 0.5);
    if (count > 0) this.out.add(bytes, start, end, count);
    this.#whole = this.#fraction = 0;
  }
}

/**
 * Adds counts as streams, holding one block of each. With `weights` (multiples of
 * 1 / `WEIGHT_SCALE`), each word's weighted sum is rounded half up, once.
 */
export async function* addCounts(
  sources: Counts[],
  weights?: number[],
): AsyncGenerator<Uint8Array> {
  if (sources.length === 1 && (weights?.[0] ?? 1) === 1) return yield* sources[0];
  const cursors = sources.map((counts, i) => new Cursor(counts, weights?.[i] ?? 1));
  try {
    const started: Cursor[] = [];
    for (const cursor of cursors) if (await cursor.refill()) started.push(cursor);
    const sum = new Sum(started);
    const { heap, out } = sum;
    while (heap.length > 0) {
      sum.run();
      if (sum.isStarved) {
        if (!(await heap[0].refill())) {
          heap[0] = heap[heap.length - 1];
          heap.pop();
        }
        if (heap.length > 0) sinkTop(heap);
      }
      if (out.isFull) yield out.take();
    }
    if (!out.isEmpty) yield out.take();
  } finally {
    for (const cursor of cursors) await cursor.blocks.return?.();
  }
}
