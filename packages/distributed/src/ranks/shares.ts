import { hostname } from "node:os";
import { formatBytes, formatPercent } from "@pairmill/core/internal";
import {
  type Coverage,
  matcher,
  type Plan,
  planBytes,
  type Range,
  type ResumableRun,
  unite,
} from "@pairmill/stream/internal";
import type { RankIdentity } from "./identity.ts";

const RUN_SHARDS = 4;
const MAX_LAPS = 32;

/**
 * Splits a plan into one for each rank, balanced by stored bytes. Every rank works out the same.
 *
 * Files that cannot be cut go first, the largest to the rank that has least. The shards of the rest
 * then fill the ranks to one level in runs of neighbours, which share more words than strangers do.
 * That goes in several laps, since a byte of one language can cost twice that of another.
 */
export function sharesOf(plan: Plan, worldSize: number): Plan[] {
  const { files, shards } = plan;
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

  const shares = Array.from(loads, (): Plan => ({ ...plan, shards: [] }));
  for (const [index, shard] of shards.entries()) shares[owners[index]].shards.push(shard);
  return shares;
}

function lightestOf(loads: Float64Array): number {
  let lightest = 0;
  for (let rank = 1; rank < loads.length; rank++)
    if (loads[rank] < loads[lightest]) lightest = rank;
  return lightest;
}

/** The level that pouring these bytes over the loads raises the lower ones to. */
function levelAfter(loads: Float64Array, bytes: number): number {
  const rising = loads.toSorted();
  let sum = bytes;
  for (let count = 1; ; count++) {
    sum += rising[count - 1];
    if (count === rising.length || sum / count <= rising[count]) return sum / count;
  }
}

/** Finds what a share holds of the file that some counts cover. */
export function rangesIn({ files, shards }: Plan): (cover: Coverage) => Range[] {
  const indexOf = matcher(files);
  const ranges = files.map((): Range[] => []);
  for (const { file, range } of shards) ranges[file].push(range);
  const united = ranges.map(unite);
  return (cover) => united[indexOf(cover)] ?? [];
}

/**
 * Turns the shares so that the first goes to the rank that has had least, and adds them to `loads`.
 * Otherwise every source of one shard would go to rank 0.
 */
function fromLightest(shares: Plan[], loads: Float64Array): Plan[] {
  const cut = shares.length - lightestOf(loads);
  const turned = [...shares.slice(cut), ...shares.slice(0, cut)];
  for (const [rank, share] of turned.entries()) loads[rank] += planBytes(share);
  return turned;
}

/** This rank's share, announced. `loads` has the bytes that each rank got of earlier plans. */
export function takeShare(
  plan: Plan,
  { rank, worldSize }: RankIdentity,
  run: ResumableRun,
  loads: Float64Array = new Float64Array(worldSize),
): Plan {
  const shares = fromLightest(sharesOf(plan, worldSize), loads);
  const [own, total] = [planBytes(shares[rank]), planBytes(plan)];
  run.reporter.trace.node = `rank ${rank} on ${hostname()}`;
  run.reporter.say(
    "note",
    `Rank ${rank} of ${worldSize} takes ${formatBytes(own)} of ${formatBytes(total)} (${formatPercent(own / total)})`,
  );
  const largest = Math.max(...shares.map(planBytes));
  if (rank === 0 && largest > (2 * total) / worldSize + run.resources.shardSize) {
    run.reporter.say(
      "warning",
      `one rank has ${formatPercent(largest / total)} of the corpus, since a compressed file cannot be shared`,
      "`pairmill partition` deals it into even parts",
    );
  }
  return shares[rank];
}
