// What the commands that count a corpus have in common.
import { CHECKPOINTING, type CheckpointingOptions } from "./checkpointing.ts";
import { CLUSTER, type ClusterOptions, GATHERING, type GatheringOptions } from "./cluster.ts";
import type { FlagGroup } from "./flag.ts";
import { RUNNING, type RunningOptions } from "./running.ts";

export type CountingOptions = RunningOptions &
  CheckpointingOptions &
  ClusterOptions &
  GatheringOptions;

export const COUNTING: readonly FlagGroup[] = [RUNNING, CHECKPOINTING, CLUSTER, GATHERING];
