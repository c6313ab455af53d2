import type { FlagGroup } from "./flag.ts";
import { number, text } from "./values.ts";

export interface CheckpointingOptions {
  checkpoint?: string;
  noCheckpoint?: boolean;
  checkpointEvery?: number;
}

export const CHECKPOINTING: FlagGroup<CheckpointingOptions> = {
  title: "Checkpoints",
  flags: {
    checkpoint: {
      name: "--checkpoint",
      value: text("DIR"),
      help: "where finished work is kept, so that the same command resumes; jobs can share one",
      default: ".pairmill",
    },
    noCheckpoint: { name: "--no-checkpoint", help: "keep nothing, and reuse nothing" },
    checkpointEvery: {
      name: "--checkpoint-every",
      value: number("SECONDS"),
      help: "the time between saves",
      default: "60",
    },
  },
};
