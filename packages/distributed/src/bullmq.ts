export { queueCluster } from "./queue/queue-cluster.ts";
export { runWorker, type WorkerOptions } from "./queue/worker.ts";
