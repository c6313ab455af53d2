import type { RunOptions } from "@pairmill/stream";
import type { FlagGroup } from "./flag.ts";
import { number, text } from "./values.ts";

export interface ClusterOptions {
  rank?: number;
  worldSize?: number;
  distributed?: boolean;
  queue?: string;
  waitTimeout?: number;
}

export const CLUSTER: FlagGroup<ClusterOptions> = {
  title: "Clusters",
  flags: {
    distributed: {
      name: "--distributed",
      help: "be one of many ranks, as Slurm, mpirun, torchrun or Kubernetes numbered them",
    },
    rank: { name: "--rank", value: number("R"), help: "which rank this is, from 0" },
    worldSize: { name: "--world-size", value: number("N"), help: "how many ranks there are" },
    queue: {
      name: "--queue",
      value: text("URL"),
      help: "leave the counting to each `pairmill worker` on this redis:// or rediss:// server",
    },
    waitTimeout: {
      name: "--wait-timeout",
      value: number("SECONDS"),
      help: "give up after this long without news from a rank, or from any worker",
      default: "600",
    },
  },
};

export type GatheringOptions = Pick<RunOptions, "allowPartial">;

/** For the commands that take counts files. */
export const GATHERING: FlagGroup<GatheringOptions> = {
  title: CLUSTER.title,
  flags: {
    allowPartial: {
      name: "--allow-partial",
      help: "go on though the counts files of some ranks are missing",
    },
  },
};
