import type { RunWorkerOptions } from "@pairmill/distributed/bullmq";
import { WORKER_OPTIONS } from "@pairmill/distributed/options";
import { option } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import { CHECKPOINTING, REPORTING, RUNNING } from "../flags/groups.ts";
import type { Command } from "./command.ts";

const { threads, memory, chunkSize, bufferSize } = RUNNING.flags;
const { checkpointEvery } = CHECKPOINTING.flags;

export const worker: Command<RunWorkerOptions & { queue: string }> = {
  name: "worker",
  summary: "Count for any run on a queue",
  details:
    "Workers may join and leave at any time. One that is stopped saves what it holds and hands the rest back.",
  operands: {},
  groups: [
    flagGroup("Queue", {
      queue: {
        ...option.text(
          "a redis:// or rediss:// server; its password may be in PAIRMILL_QUEUE_PASSWORD",
          "URL",
        ),
        isRequired: true,
      },
      ...WORKER_OPTIONS,
    }),
    { title: RUNNING.title, flags: { threads, memory, chunkSize, bufferSize, checkpointEvery } },
    REPORTING,
  ],
  examples: [["Join a pool", "pairmill worker --queue redis://queue.internal --root /shared"]],
  isLong: true,

  async run(_operands, { queue, ...options }, { reporter, signal }) {
    // A worker runs until it is stopped, so it has no progress bar.
    reporter.stop();
    const { runWorker } = await import("@pairmill/distributed/bullmq");
    await runWorker(queue, { ...options, signal, onProgress: reporter.event });
  },
};
