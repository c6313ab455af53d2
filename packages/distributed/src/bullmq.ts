export { type QueueClusterOptions, queueCluster } from "./queue/queue-cluster.ts";
export { type RunWorkerOptions, runWorker } from "./queue/worker.ts";
