// Passes on one thread, with their counts in memory.
import { addCounts } from "../../counts/add-counts.ts";
import type { Pacer } from "../../pacer.ts";
import { learnFromWords } from "../learn-merges.ts";
import type { WordStore } from "./learn-in-passes.ts";
import { type Pass, PassCounter } from "./pass-counter.ts";

/** It learns from counts of up to `maxBytes`, and makes passes over larger ones. */
export function memoryStore(pacer: Pacer, maxBytes: number): WordStore {
  return async (words, encodedAt) => {
    const blocks: Uint8Array[] = [];
    for await (const block of words) blocks.push(block.slice());

    async function* run(pass: Pass): AsyncGenerator<Uint8Array> {
      const counter = new PassCounter(pass, encodedAt);
      const runs: Uint8Array[][] = [];
      for (const [index, block] of blocks.entries()) {
        blocks[index] = counter.add(block).slice();
        if (counter.isFull) runs.push(Array.from(counter.drain(), (sorted) => sorted.slice()));
        if (pacer.isDue) await pacer.pause();
      }
      encodedAt = pass.encoding.tokens;
      yield* addCounts([...runs, counter.drain()]);
    }

    return {
      run,
      get fill() {
        return blocks.reduce((sum, block) => sum + block.length, 0) / maxBytes;
      },
      learn: (vocabulary, goal, onMerges) =>
        learnFromWords(blocks, encodedAt, vocabulary, goal, { pacer, onMerges }),
      remove: async () => void blocks.splice(0),
    };
  };
}
