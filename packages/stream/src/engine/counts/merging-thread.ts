import { addCounts } from "@pairmill/core/internal";
import type { Service } from "../threads/thread.ts";
import { readBlocks, writeCounts } from "./counts-file.ts";
import { type CountsFile, joinInfo } from "./info.ts";

interface MergingThread {
  merge(files: CountsFile[], location: string): Promise<CountsFile>;
}

/** Adds counts files up. Each event is the number of bytes that it has just read. */
export const mergingService: Service<{ durable: boolean }, number, MergingThread> = {
  name: "merge",
  create: ({ durable }, emit) => ({
    merge(files, location) {
      const sum = addCounts(files.map((file) => readBlocks(file, emit)));
      return writeCounts(location, sum, joinInfo(files), { durable });
    },
  }),
};
