// Counts files that ranks wrote apart say whose shares they hold, so that a missing one is noticed.

import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import type { Reporter } from "../run/reporter.ts";
import type { CountsFile } from "./info.ts";

/** What ranks must agree on for their shares to fit together. */
export interface Launch {
  /** Hashes: of the job; of the files' paths, sizes and fingerprints; of the shards. */
  job: string;
  corpus: string;
  shards: string;
  worldSize: number;
  /** Only for ranks that stay to learn superwords: a hash of how they learn. */
  learning?: string;
}

/** Some ranks of a launch, in rising order. */
export interface Shares extends Launch {
  ranks: number[];
}

const DIFFERENCES: Record<keyof Launch, string> = {
  job: "other settings",
  corpus: "another corpus",
  shards: "another `shardSize`",
  worldSize: "another world size",
  learning: "other settings for learning, such as `superwords` or `vocabSize`",
};

/** The first thing in which a launch differs, such as `another corpus`. */
export function launchDifference(a: Launch, b: Launch): string | undefined {
  const name = (Object.keys(DIFFERENCES) as (keyof Launch)[]).find((key) => a[key] !== b[key]);
  return name && DIFFERENCES[name];
}

/** Such as `rank 3` or `ranks 1, 4-7`. */
export function showRanks(ranks: readonly number[]): string {
  const all = new Set(ranks);
  const runs = ranks
    .filter((rank) => !all.has(rank - 1))
    .map((first) => {
      let last = first;
      while (all.has(last + 1)) last++;
      return last === first ? `${first}` : `${first}-${last}`;
    });
  return `${ranks.length === 1 ? "rank" : "ranks"} ${runs.join(", ")}`;
}

/** The launches that still lack a rank. A whole one leaves no mark, as on a single machine. */
export function joinShares(all: readonly Shares[]): Shares[] {
  const launches: Shares[] = [];
  for (const shares of all) {
    const same = launches.find((launch) => !launchDifference(launch, shares));
    if (same) same.ranks = [...new Set([...same.ranks, ...shares.ranks])].sort((a, b) => a - b);
    else launches.push({ ...shares });
  }
  return launches.filter(({ ranks, worldSize }) => ranks.length < worldSize);
}

/** Refuses files that hold some ranks of a launch but not all, or ranks of different launches. */
export function checkShares(
  files: readonly CountsFile[],
  { allowPartial, reporter }: { allowPartial: boolean; reporter: Reporter },
): void {
  const [launch, other] = joinShares(files.flatMap((file) => file.shares ?? []));
  if (!launch) return;
  const fileOf = (wanted: Launch): string => {
    const holds = (file: CountsFile): boolean | undefined =>
      file.shares?.some((shares) => !launchDifference(shares, wanted));
    return showLocation(files.filter(holds)[0].location);
  };
  if (other) {
    throw new PairmillError(
      "MISMATCH",
      `${fileOf(launch)} and ${fileOf(other)} are shares that do not fit together: the second was counted with ${launchDifference(launch, other)}`,
      { hint: "run every rank with the same options, on a copy of the same corpus" },
    );
  }
  const present = new Set(launch.ranks);
  const missing = [...Array(launch.worldSize).keys()].filter((rank) => !present.has(rank));
  const message = `the counts of ${showRanks(missing)} of ${launch.worldSize} are missing beside ${fileOf(launch)}`;
  if (!allowPartial) {
    throw new PairmillError("MISMATCH", message, {
      hint: "give every rank's file, or pass `allowPartial` to go on with part of the corpus",
    });
  }
  reporter.say("warning", `${message}; going on with part of the corpus`);
}
