import { MAX_BATCH_BYTES, type OptionTable, option } from "@pairmill/core/internal";
import { PLAN_OPTIONS } from "../corpus/plan/options.ts";
import type { Cluster } from "./count/cluster.ts";
import type { Checkpoint } from "./run/checkpoint.ts";
import type { RunEvent } from "./run/events.ts";

/** How a job is carried out. None of this changes its result. */
export interface RunOptions {
  /** Default: all that the process may use. */
  threads?: number;
  /** The most bytes that the whole process may hold. Default: from the cgroup, Slurm or free memory. */
  memory?: number;
  /** The stored bytes of one unit of work, where a file can be seeked. Default: 8 MiB. */
  shardSize?: number;
  /** The bytes that a thread reads at a time. Default: 256 KiB. */
  chunkSize?: number;
  /**
   * The most bytes that one record, or one stretch of text with no place to cut, may take. Default:
   * a share of `memory`, up to 1 GiB.
   */
  bufferSize?: number;
  /**
   * Where counts go when there is no checkpoint, and copies of tables that cannot be seeked.
   * Default: the system's temporary folder.
   */
  tempDir?: string;
  /** Keeps finished work, so that the same call resumes and a similar one reuses it. */
  checkpoint?: Checkpoint;
  /** Seconds between saves to the checkpoint. Default: 60. */
  checkpointEvery?: number;
  /** Shares the counting with other machines. */
  cluster?: Cluster;
  /** Goes on though the counts files of some ranks are missing among the inputs. */
  allowPartial?: boolean;
  /** A file for what every thread and node did, as a Chrome trace. Only a leader writes it. */
  trace?: string;
  /** Files and folders that folder walks and globs leave out, such as the run's own output. */
  exclude?: readonly string[];
  /** Stops the run. Work in hand is saved to the checkpoint, and then its reason is thrown. */
  signal?: AbortSignal;
  /** Told how the run is going, several times a second. */
  onProgress?(event: RunEvent): void;
}

/** The same, for work that keeps no checkpoint and runs on one machine. */
export type LocalRunOptions = Omit<
  RunOptions,
  "checkpoint" | "checkpointEvery" | "cluster" | "allowPartial"
>;

/** The members that only a program can give. */
type Undeclared = "checkpoint" | "cluster" | "exclude" | "signal" | "onProgress";

export const RUN_OPTIONS = {
  threads: { ...option.integer("threads to work on", 1, 1024), defaultText: "all" },
  memory: {
    ...option.size("the most that the whole process may hold, such as 512MiB or 2GB", 1),
    defaultText: "from the cgroup, Slurm or free memory",
  },
  ...PLAN_OPTIONS,
  chunkSize: {
    ...option.size("what a thread reads at a time", 1, MAX_BATCH_BYTES),
    default: 2 ** 18,
  },
  bufferSize: {
    ...option.size(
      "the most that one record, or text with no place to cut, may take",
      1,
      MAX_BATCH_BYTES,
    ),
    defaultText: "a share of `memory`",
  },
  tempDir: {
    ...option.path(
      "where counts spill without a checkpoint, and compressed tables are unpacked",
      "DIR",
    ),
    defaultText: "the system's temporary folder",
  },
  trace: option.path("write a Chrome trace of every thread and node, for Perfetto", "FILE"),
  checkpointEvery: { ...option.positive("the time between saves", "SECONDS"), default: 60 },
  allowPartial: option.switch("go on though the counts files of some ranks are missing"),
} satisfies OptionTable<Omit<RunOptions, Undeclared>>;
