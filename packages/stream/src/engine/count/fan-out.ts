import type { CorpusBatch } from "../../corpus/documents/corpus-batch.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import { packBatch } from "../threads/packed-batch.ts";
import type { Thread } from "../threads/thread.ts";
import type { CountingThread } from "./counting-thread.ts";

/** Enough that a thread is never idle while this one reads. */
const BUFFERS_PER_THREAD = 4;
const LONG_BATCH_BYTES = 2 ** 23;

/** Reads on this thread and counts on the others, for a file that has to be read in order. */
export async function fanOut(
  file: InputFile,
  batches: AsyncIterable<CorpusBatch>,
  threads: readonly Thread<CountingThread>[],
): Promise<void> {
  const free = Array.from({ length: BUFFERS_PER_THREAD * threads.length }, (_, i) => ({
    thread: threads[i % threads.length],
    buffer: new ArrayBuffer(0),
  }));
  const busy = new Set<Promise<void>>();
  let failure: unknown;
  try {
    for await (const batch of batches) {
      let slot = free.shift();
      for (; !slot && !failure; slot = free.shift()) await Promise.race(busy);
      if (!slot || failure) break;
      // A kernel keeps the memory of its largest batch, so only one thread sees the long records.
      if (batch.bytes.length > LONG_BATCH_BYTES) {
        await threads[0].call("countBatch", file, ...packBatch(batch, new ArrayBuffer(0)));
        free.unshift(slot);
        continue;
      }
      const { thread } = slot;
      const call: Promise<void> = thread
        .call("countBatch", file, ...packBatch(batch, slot.buffer))
        .then(
          (returned) => void free.push({ thread, buffer: returned }),
          (error) => {
            failure ??= error;
          },
        )
        .finally(() => busy.delete(call));
      busy.add(call);
    }
  } finally {
    await Promise.all(busy);
  }
  if (failure) throw failure;
}
