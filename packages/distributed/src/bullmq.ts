export type { RunWorkerOptions } from "./options.ts";
export { type QueueClusterOptions, queueCluster } from "./queue/queue-cluster.ts";
export { runWorker } from "./queue/worker.ts";
