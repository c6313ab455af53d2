// Cuts what is left to do into orders.
import {
  type CountsFile,
  FAN_IN,
  groupsOf,
  type Job,
  keyOf,
  missingTasks,
  nameOf,
  type Plan,
  planBytes,
  type Range,
  type Shard,
  showLocation,
  taskBytes,
} from "@pairmill/stream/internal";
import { ORDER_VERSION, type Order } from "./order.ts";

const MiB = 2 ** 20;
/** Keeps an order's JSON small. */
const MAX_SHARDS = 1024;
const MIN_MERGES = 8;

/** An order, and what its sender knows of it. */
export interface Parcel {
  /** The same for the same work in any run, so that a new coordinator adopts the old one's jobs. */
  id: string;
  order: Order;
  /** What a message calls it. */
  label: string;
  /** The stored bytes of text in it. */
  bytes: number;
}

/** What all the orders of a run have in common. */
export interface Heading {
  job: Job;
  checkpoint: string;
  quietMs: number;
}

/** Each parcel costs a counts file, and a lost one is counted again: many, but not tiny or huge. */
function parcelBytes(total: number): number {
  return Math.min(2048 * MiB, Math.max(total / 1024, Math.min(total / 16, 64 * MiB)));
}

/** The bounds between parcels follow from the plan alone, whatever is covered. */
export function countParcels(heading: Heading, plan: Plan, covered: readonly Range[][]): Parcel[] {
  const most = parcelBytes(planBytes(plan));
  const groups: Shard[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const shard of plan.shards) {
    if (bytes + shard.bytes / 2 > most || groups[groups.length - 1].length === MAX_SHARDS) {
      groups.push([]);
      bytes = 0;
    }
    groups[groups.length - 1].push(shard);
    bytes += shard.bytes;
  }
  return groups.flatMap((group) => {
    const tasks = missingTasks({ ...plan, shards: group }, covered);
    if (tasks.length === 0) return [];
    const files = [...new Set(tasks.map((task) => task.file))];
    const shards = tasks.flatMap(({ file, ranges, bytes }) =>
      ranges.map((range) => ({ file: files.indexOf(file), range, bytes: bytes / ranges.length })),
    );
    const work = group.map(({ file, range }) => [
      plan.files[file].location,
      plan.files[file].fingerprint,
      plan.files[file].size,
      range,
    ]);
    const more = files.length > 1 ? ` and ${files.length - 1} more` : "";
    return {
      id: `count-${keyOf([heading.job, heading.checkpoint, work])}`,
      order: { version: ORDER_VERSION, kind: "count", ...heading, files, shards },
      label: `counting ${showLocation(files[0].location)}${more}`,
      bytes: taskBytes(tasks),
    };
  });
}

/** One level of the tree; none once a single merge can read all the files. */
export function mergeParcels(heading: Heading, files: readonly CountsFile[]): Parcel[] {
  if (files.length <= FAN_IN) return [];
  const sorted = files.toSorted((a, b) => (a.location < b.location ? -1 : 1));
  return groupsOf(sorted, MIN_MERGES).map((group) => {
    const names = group.map(({ location }) => nameOf(location));
    return {
      id: `merge-${keyOf([heading.checkpoint, names])}`,
      order: { version: ORDER_VERSION, kind: "merge", ...heading, names },
      label: `merging ${names.length} counts files`,
      bytes: 0,
    };
  });
}
