import { Worker } from "node:worker_threads";

export function newWorker(entry: URL, workerData: unknown): Worker {
  return new Worker(entry, {
    workerData,
    // Threads make little garbage, and a small nursery keeps them inside the memory budget.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
    // A worker inherits this flag and then refuses to load a file.
    ...(process.execArgv.some((flag) => flag.startsWith("--input-type")) && { execArgv: [] }),
  });
}
