// Divides the work that is left into orders.
import {
  type JobCounts,
  keyOf,
  PackedList,
  type Plan,
  planBytes,
  showLocation,
} from "@pairmill/stream/internal";
import { ORDER_VERSION, type Order, type OrderHeader, type OrderShard } from "./order.ts";

const MiB = 2 ** 20;
/** Keeps an order's JSON small. */
const MAX_SHARDS = 1024;
const MIN_MERGES = 8;

/** An order to count some shards or to merge their counts, with the coordinator's notes on it. */
export interface ShardBatch {
  /** The same for the same work in any run, so that a new coordinator adopts the old one's jobs. */
  id: string;
  order: Order;
  /** What a message calls it. */
  label: string;
  /** The stored bytes of text in it. */
  bytes: number;
}

/** A small batch costs a counts file for little text, and a large one is costly to retry. */
function batchBytes(total: number): number {
  return Math.min(2048 * MiB, Math.max(total / 1024, Math.min(total / 16, 64 * MiB)));
}

/** The boundaries of the batches depend only on the plan, not on what is already counted. */
export function countBatches(header: OrderHeader, plan: Plan, saved: JobCounts): ShardBatch[] {
  const maxBytes = batchBytes(planBytes(plan));
  const groups: OrderShard[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const shard of plan.shards) {
    if (bytes + shard.bytes / 2 > maxBytes || groups[groups.length - 1].length === MAX_SHARDS) {
      groups.push([]);
      bytes = 0;
    }
    groups[groups.length - 1].push(shard);
    bytes += shard.bytes;
  }
  return groups.flatMap((group) => {
    const tasks = [...saved.missing({ ...plan, shards: new PackedList(group) })];
    if (tasks.length === 0) return [];
    const files = [...new Map(tasks.map(({ file }) => [file.path, file])).values()];
    const indexes = new Map(files.map(({ path }, index) => [path, index]));
    const shards = tasks.flatMap(({ file, ranges, bytes }) =>
      ranges.map((range) => ({
        file: indexes.get(file.path) ?? -1,
        range,
        bytes: bytes / ranges.length,
      })),
    );
    const work = group.map(({ file, range }) => {
      const { location, fingerprint, size } = plan.files.get(file);
      return [location, fingerprint, size, range];
    });
    const more = files.length > 1 ? ` and ${files.length - 1} more` : "";
    return {
      id: `count-${keyOf([header.job, header.checkpoint, work])}`,
      order: { version: ORDER_VERSION, kind: "count", ...header, files, shards },
      label: `counting ${showLocation(files[0].location)}${more}`,
      bytes: tasks.reduce((sum, task) => sum + task.bytes, 0),
    };
  });
}

/** One level of the tree reduction. */
export function mergeBatches(header: OrderHeader, saved: JobCounts): ShardBatch[] {
  return saved.groupsToMerge(MIN_MERGES).map((names) => ({
    id: `merge-${keyOf([header.checkpoint, names])}`,
    order: { version: ORDER_VERSION, kind: "merge", ...header, names },
    label: `merging ${names.length} counts files`,
    bytes: 0,
  }));
}
