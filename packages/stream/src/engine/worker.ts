// The entry of every worker thread.
import { parentPort, workerData } from "node:worker_threads";
import { packError } from "@pairmill/core/internal";
import { type Answer, type Call, here } from "./threads/thread.ts";

const answer = (message: Answer, moved: ArrayBuffer[] = []): void =>
  parentPort?.postMessage(message, moved);
const service = here(workerData.name, workerData.setup, (event) => answer({ event }));

parentPort?.on("message", ({ id, method, args }: Call) => {
  service.call(method, args).then(
    (result) => answer({ id, result }, result instanceof ArrayBuffer ? [result] : []),
    (error) => answer({ id, error: packError(error) }),
  );
});
