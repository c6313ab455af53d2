// The entry of every worker thread.
import { parentPort, workerData } from "node:worker_threads";
import { packError } from "@pairmill/core/internal";
import { type Answer, type Call, here, type Service } from "./threads/thread.ts";

/** A thread loads only the service that it is started as. */
const SERVICES: Record<string, () => Promise<Service<never, unknown, unknown>>> = {
  count: async () => (await import("./count/counting-thread.ts")).countingService,
  encode: async () => (await import("./encode/encoding-thread.ts")).encodingService,
  learn: async () => (await import("./learn/learning-thread.ts")).learningService,
  learnParts: async () => (await import("./learn/passes/parts-learner.ts")).partsLearnerService,
  measure: async () => (await import("./learn/measure-extension.ts")).measuringService,
  merge: async () => (await import("./counts/merging-thread.ts")).mergingService,
  pass: async () => (await import("./learn/passes/pass-thread.ts")).passService,
  train: async () => (await import("./learn/training-thread.ts")).trainingService,
};

const answer = (message: Answer, moved: ArrayBuffer[] = []): void =>
  parentPort?.postMessage(message, moved);
const service = here(async () => {
  const { create } = await SERVICES[workerData.name]();
  return create(workerData.setup as never, (event) => answer({ event }));
});

parentPort?.on("message", ({ id, method, args }: Call) => {
  service.call(method, args).then(
    (result) => answer({ id, result }, result instanceof ArrayBuffer ? [result] : []),
    (error) => answer({ id, error: packError(error) }),
  );
});
