// The CLI compiles this file into itself, so it imports no other code of this package.
import { type OptionTable, option } from "@pairmill/core/internal";
import type { ChooseOptions, ReadOptions, RunOptions } from "@pairmill/stream";

/** A process's place among those of a launch. What is not given comes from the scheduler. */
export interface RankOptions {
  /** From 0 to `worldSize - 1`. */
  rank?: number;
  /** How many ranks there are. */
  worldSize?: number;
}

export const RANK_OPTIONS = {
  rank: { ...option.integer("which rank this is, from 0", 0), label: "R" },
  worldSize: option.integer("how many ranks there are", 1, 2 ** 16),
} satisfies OptionTable<RankOptions>;

/** How long a leader waits. */
export interface WaitOptions {
  /** The seconds without news from the other machines after which it gives up. Default: 600. */
  waitTimeout?: number;
}

export const WAIT_OPTIONS = {
  waitTimeout: {
    ...option.positive(
      "give up after this long without news from a rank, or from any worker",
      "SECONDS",
    ),
    default: 600,
  },
} satisfies OptionTable<WaitOptions>;

/** The options of {@link runWorker}. */
export interface RunWorkerOptions
  extends Pick<
    RunOptions,
    "threads" | "memory" | "chunkSize" | "bufferSize" | "checkpointEvery" | "signal" | "onProgress"
  > {
  /** The folders and URL prefixes that it may read and write. Default: the current folder. */
  roots?: readonly string[];
  /** The JavaScript files that a recipe may have it run. Default: none. */
  modules?: readonly string[];
  /** The seconds after which the work of a dead or frozen worker goes to another. Default: 15. */
  lease?: number;
}

export const WORKER_OPTIONS = {
  roots: {
    ...option.list("a folder or URL prefix that it may read and write", "DIR"),
    flag: "--root",
    defaultText: "the current folder",
  },
  modules: {
    ...option.list("a JavaScript file that a recipe may have it run", "FILE"),
    flag: "--module",
  },
  lease: {
    ...option.positive("how long after it dies or freezes its work goes to another", "SECONDS"),
    default: 15,
  },
} satisfies OptionTable<Omit<RunWorkerOptions, keyof RunOptions>>;

/** The options of {@link partitionCorpus}. */
export interface PartitionCorpusOptions
  extends ReadOptions,
    ChooseOptions,
    Pick<RunOptions, "signal" | "onProgress"> {
  /** How many files to split the documents into. */
  parts: number;
  /** Writes only this part, from 0. The whole corpus is still read. */
  rank?: number;
}

export const PARTITION_OPTIONS = {
  // All the parts are open at once.
  parts: { ...option.integer("how many parts", 1, 4096), isRequired: true },
  rank: { ...RANK_OPTIONS.rank, help: "write only this part, from 0" },
} satisfies OptionTable<
  Omit<PartitionCorpusOptions, keyof (ReadOptions & ChooseOptions & RunOptions)>
>;
