import { type Pass, PassCounter } from "@pairmill/core/internal";
import { readBlocks } from "../../counts/counts-file.ts";
import type { CountsFile } from "../../counts/info.ts";
import type { Service } from "../../threads/thread.ts";
import { removeParts, writePart } from "./parts.ts";

interface PassSetup {
  pass: Pass;
  encodedAt: number | null;
  tableBytes: number;
  folder: string;
}

interface PassThread {
  /** Counts a part. Returns the file that now holds its words, encoded with the pass's merges. */
  count(part: CountsFile): Promise<CountsFile>;
  /** Returns the files that add up to this thread's counts. */
  finish(): Promise<CountsFile[]>;
}

/** A full table that was written out: its size, and that of the words that filled it. */
export type Spill = Record<"countsBytes" | "wordBytes", number>;

/** One thread's share of a pass. */
export const passService: Service<PassSetup, Spill, PassThread> = { name: "pass", create };

function create(
  { pass, encodedAt, tableBytes, folder }: PassSetup,
  emit: (spill: Spill) => void,
): PassThread {
  const counter = new PassCounter(pass, encodedAt, tableBytes);
  const spills: CountsFile[] = [];
  let wordBytes = 0;

  async function* encode(part: CountsFile): AsyncGenerator<Uint8Array> {
    for await (const block of readBlocks(part)) {
      wordBytes += block.length;
      yield counter.add(block);
      if (!counter.isFull) continue;
      const spill = await writePart(counter.drain(), folder);
      spills.push(spill);
      emit({ countsBytes: spill.blockBytes, wordBytes });
      wordBytes = 0;
    }
  }

  return {
    async count(part) {
      if (encodedAt === pass.encoding.tokens) {
        for await (const _ of encode(part));
        return part;
      }
      // The next pass then applies only the merges that come after these.
      const encoded = await writePart(encode(part), folder);
      await removeParts([part]);
      return encoded;
    },
    finish: async () => [...spills, await writePart(counter.drain(), folder)],
  };
}
