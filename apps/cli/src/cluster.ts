import { PairmillError } from "@pairmill/core";
import type { Cluster } from "@pairmill/stream";
import type { ClusterOptions } from "./flags/groups.ts";

/** In a file's name, this stands for the rank. */
const RANK = "{rank}";

/** The cluster that the flags ask for. */
export async function clusterFor(options: ClusterOptions): Promise<Cluster | undefined> {
  const { queue, waitTimeout } = options;
  if (queue !== undefined && isRank(options)) {
    const message = "--queue cannot be used with --distributed, --rank or --world-size";
    throw new PairmillError("INVALID_OPTION", message, {
      hint: "choose a pool of workers, or ranks",
    });
  }
  if (isRank(options)) return (await import("@pairmill/distributed")).rankCluster(options);
  if (queue !== undefined)
    return (await import("@pairmill/distributed/bullmq")).queueCluster(queue, { waitTimeout });
  if (waitTimeout === undefined) return undefined;
  throw new PairmillError("INVALID_OPTION", "--wait-timeout has no other machine to wait for", {
    hint: "add --distributed or --queue",
  });
}

/**
 * For `count`. Each rank writes its own file, unless a scheduler gave them all the same command
 * and that names one file: then rank 0 writes the whole.
 */
export async function countingClusterFor(
  options: ClusterOptions & { trace?: string },
  output: string,
): Promise<{ cluster: Cluster | undefined; output: string; trace: string | undefined }> {
  const { rank, queue, trace } = options;
  const writesOwnFile =
    isRank(options) && queue === undefined && (rank !== undefined || output.includes(RANK));
  if (!writesOwnFile) return { cluster: await clusterFor(options), output, trace };
  const cluster = (await import("@pairmill/distributed")).rankShare(options);
  const own = (name: string): string => name.replaceAll(RANK, String(cluster.rank));
  return { cluster, output: own(output), trace: trace && own(trace) };
}

export function isRank({ distributed, rank, worldSize }: ClusterOptions): boolean {
  return distributed === true || rank !== undefined || worldSize !== undefined;
}

/** The last line of a rank that does not lead. */
export const NON_LEADER_SUMMARY =
  "This rank's counts are in the checkpoint; rank 0 continues from there";
