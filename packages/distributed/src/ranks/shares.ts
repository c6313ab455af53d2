import { hostname } from "node:os";
import { formatBytes, formatPercent } from "@pairmill/core/internal";
import { PackedList, type Plan, planBytes, type ResumableRun } from "@pairmill/stream/internal";
import type { RankIdentity } from "./identity.ts";

const RUN_SHARDS = 4;
const MAX_LAPS = 32;

/**
 * Splits a plan into one for each rank, balanced by stored bytes. Every rank computes the same split.
 *
 * Files that cannot be cut are assigned first: the largest to the rank with the fewest bytes so far.
 * The other shards then even out the ranks, in contiguous runs, since adjacent shards have more
 * words in common. There are several laps, because a byte of one language can cost twice as much
 * as a byte of another.
 */
export function sharesOf(plan: Plan, worldSize: number): Plan[] {
  const [files, shards] = [[...plan.files], [...plan.shards]];
  const loads = new Float64Array(worldSize);
  const owners = new Uint32Array(shards.length);
  const weightOf = (index: number): number => Math.max(1, shards[index].bytes);
  const isWhole = (index: number): boolean => files[shards[index].file].length === null;

  const whole = [...shards.keys()].filter(isWhole).sort((a, b) => weightOf(b) - weightOf(a));
  for (const index of whole) {
    const lightest = lightestOf(loads);
    owners[index] = lightest;
    loads[lightest] += weightOf(index);
  }

  const rest = [...shards.keys()].filter((index) => !isWhole(index));
  const laps = Math.min(MAX_LAPS, Math.ceil(rest.length / (worldSize * RUN_SHARDS)));
  for (let lap = 0; lap < laps; lap++) {
    const part = rest.slice(
      Math.floor((rest.length * lap) / laps),
      Math.floor((rest.length * (lap + 1)) / laps),
    );
    const level = levelAfter(
      loads,
      part.reduce((sum, index) => sum + weightOf(index), 0),
    );
    let rank = 0;
    let room = Math.max(0, level - loads[0]);
    for (const index of part) {
      while (room < weightOf(index) / 2 && rank < worldSize - 1)
        room += Math.max(0, level - loads[++rank]);
      owners[index] = rank;
      loads[rank] += weightOf(index);
      room -= weightOf(index);
    }
  }

  const shares = Array.from(loads, (): Plan => ({ ...plan, shards: new PackedList() }));
  for (const [index, shard] of shards.entries()) shares[owners[index]].shards.push(shard);
  return shares;
}

function lightestOf(loads: Float64Array): number {
  let lightest = 0;
  for (let rank = 1; rank < loads.length; rank++)
    if (loads[rank] < loads[lightest]) lightest = rank;
  return lightest;
}

/** Water-filling: the load that the lightest ranks all reach when these bytes are added to them. */
function levelAfter(loads: Float64Array, bytes: number): number {
  const rising = loads.toSorted();
  let sum = bytes;
  for (let count = 1; ; count++) {
    sum += rising[count - 1];
    if (count === rising.length || sum / count <= rising[count]) return sum / count;
  }
}

/**
 * Rotates the shares so that the first goes to the rank with the fewest bytes, and updates `loads`.
 * Otherwise every source of one shard would go to rank 0.
 */
function rotateToLightest(shares: Plan[], loads: Float64Array): Plan[] {
  const cut = shares.length - lightestOf(loads);
  const rotated = [...shares.slice(cut), ...shares.slice(0, cut)];
  for (const [rank, share] of rotated.entries()) loads[rank] += planBytes(share);
  return rotated;
}

/** Finds and reports this rank's share. `loads` has each rank's bytes from earlier plans. */
export function assignShare(
  plan: Plan,
  { rank, worldSize }: RankIdentity,
  { reporter, resources }: ResumableRun,
  loads: Float64Array = new Float64Array(worldSize),
): Plan {
  const shares = rotateToLightest(sharesOf(plan, worldSize), loads);
  const [own, total] = [planBytes(shares[rank]), planBytes(plan)];
  reporter.trace.node = `rank ${rank} on ${hostname()}`;
  reporter.say(
    "note",
    `Rank ${rank} of ${worldSize} takes ${formatBytes(own)} of ${formatBytes(total)} (${formatPercent(own / total)})`,
  );
  const largest = Math.max(...shares.map(planBytes));
  if (rank === 0 && largest > (2 * total) / worldSize + resources.shardSize) {
    reporter.say(
      "warning",
      `one rank has ${formatPercent(largest / total)} of the corpus, since a compressed file cannot be shared`,
      "`pairmill partition` splits it into even parts",
    );
  }
  return shares[rank];
}
