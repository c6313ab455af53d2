import { addCounts } from "@pairmill/core/internal";
import { readBlocks, writeCounts } from "./counts-file.ts";
import { type CountsFile, joinInfo } from "./info.ts";

/** A thread that adds counts files up. Its events are the bytes that it has just read. */
export function mergingThread(
  { durable }: { durable: boolean },
  emit: (bytes: number) => void,
): { merge(files: CountsFile[], location: string): Promise<CountsFile> } {
  return {
    merge: (files, location) =>
      writeCounts(
        location,
        addCounts(files.map((file) => readBlocks(file, emit))),
        joinInfo(files),
        { durable },
      ),
  };
}
