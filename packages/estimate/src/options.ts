// The CLI compiles this file into itself, so it imports no other code of this package.
import { type OptionTable, option } from "@pairmill/core/internal";
import type { TrainCorpusOptions } from "@pairmill/stream";

/** The options of {@link estimate}: those of the run, and how to sample it. */
export interface EstimateOptions extends Omit<TrainCorpusOptions, "cluster" | "trace" | "guard"> {
  /** The stored bytes to read. Default: 32 MiB, or less if that takes over a few seconds. */
  probeSize?: number;
  /** The machines, each like this one, that share the counting. Default: 1. */
  worldSize?: number;
}

export const ESTIMATE_OPTIONS = {
  probeSize: {
    ...option.size("the stored bytes to read", 1),
    defaultText: "32MiB, or less if that takes over a few seconds",
  },
  worldSize: {
    ...option.integer("the machines, each like this one, that share the counting", 1, 2 ** 20),
    default: 1,
  },
} satisfies OptionTable<Omit<EstimateOptions, keyof TrainCorpusOptions>>;
