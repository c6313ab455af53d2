import type { RunOptions } from "@pairmill/stream";
import type { FlagGroup } from "./flag.ts";
import { number, size, text } from "./values.ts";

export type RunningOptions = Pick<
  RunOptions,
  "threads" | "memory" | "shardSize" | "chunkSize" | "bufferSize" | "tempDir" | "trace"
>;

export const RUNNING: FlagGroup<RunningOptions> = {
  title: "Running",
  flags: {
    threads: { name: "--threads", value: number("N"), help: "threads to work on", default: "all" },
    memory: {
      name: "--memory",
      value: size,
      help: "the most that the whole process may hold, such as 512MiB or 2GB",
      default: "from the cgroup or free memory",
    },
    shardSize: {
      name: "--shard-size",
      value: size,
      help: "the stored bytes of one unit of work",
      default: "8MiB",
    },
    chunkSize: {
      name: "--chunk-size",
      value: size,
      help: "what a thread reads at a time",
      default: "256KiB",
    },
    bufferSize: {
      name: "--buffer-size",
      value: size,
      help: "the most that one record, or text with no place to cut, may take",
      default: "a share of --memory",
    },
    tempDir: {
      name: "--temp-dir",
      value: text("DIR"),
      help: "where counts spill to when there is no checkpoint, and packed tables are copied to",
      default: "the system's temporary folder",
    },
    trace: {
      name: "--trace",
      value: text("FILE"),
      help: "write what every thread and node did, as a Chrome trace that Perfetto opens",
    },
  },
};
