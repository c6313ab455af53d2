import { wasmBase64 } from "../kernel/generated/adder.ts";
import { instantiate } from "../kernel/instantiate.ts";
import { BLOCK_BYTES, type Counts, countTooLarge } from "./block.ts";

interface AdderExports {
  memory: WebAssembly.Memory;
  init(streams: number, blockBytes: number): void;
  reserveBlock(index: number, bytes: number): number;
  pushStream(index: number, weight: number): void;
  run(): number;
  outAddress(): number;
  takeOutput(): number;
}

// `run` returns one of these, or the index of a stream that needs its next block.
const DONE = -2;
const TOO_LARGE = -3;

/** Weights are multiples of 1 / `WEIGHT_SCALE`. */
export const WEIGHT_SCALE = 1024;

/**
 * Adds counts as streams, holding one block of each. With `weights`, each word's weighted sum is
 * rounded half up, once.
 */
export async function* addCounts(
  sources: Counts[],
  weights?: number[],
): AsyncGenerator<Uint8Array> {
  if (sources.length === 1 && (weights?.[0] ?? 1) === 1) return yield* sources[0];
  const kernel = instantiate<AdderExports>(wasmBase64);
  kernel.init(sources.length, BLOCK_BYTES);
  const streams = sources.map((counts) =>
    Symbol.asyncIterator in counts ? counts[Symbol.asyncIterator]() : counts[Symbol.iterator](),
  );

  async function refill(index: number): Promise<void> {
    let block = await streams[index].next();
    while (!block.done && block.value.length === 0) block = await streams[index].next();
    if (block.done) return;
    const address = kernel.reserveBlock(index, block.value.length) >>> 0;
    new Uint8Array(kernel.memory.buffer, address, block.value.length).set(block.value);
    kernel.pushStream(index, weights?.[index] ?? 1);
  }

  try {
    for (const index of streams.keys()) await refill(index);
    for (let stop = 0; stop !== DONE; ) {
      stop = kernel.run();
      if (stop === TOO_LARGE) throw countTooLarge("a word");
      if (stop >= 0) {
        await refill(stop);
        continue;
      }
      const length = kernel.takeOutput();
      if (length > 0) yield new Uint8Array(kernel.memory.buffer, kernel.outAddress() >>> 0, length);
    }
  } finally {
    for (const stream of streams) await stream.return?.();
  }
}
