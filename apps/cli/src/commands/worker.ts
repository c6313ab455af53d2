import type { RunWorkerOptions } from "@pairmill/distributed/bullmq";
import { CHECKPOINTING } from "../flags/checkpointing.ts";
import { CLUSTER } from "../flags/cluster.ts";
import { REPORTING } from "../flags/reporting.ts";
import { RUNNING } from "../flags/running.ts";
import { number, text } from "../flags/values.ts";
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
    {
      title: "Queue",
      flags: {
        queue: {
          ...CLUSTER.flags.queue,
          isRequired: true,
          help: "a redis:// or rediss:// server; its password may be in PAIRMILL_QUEUE_PASSWORD",
        },
        roots: {
          name: "--root",
          value: text("DIR"),
          repeats: true,
          help: "a folder or s3:// prefix that it may read and write",
          default: "the current folder",
        },
        modules: {
          name: "--module",
          value: text("FILE"),
          repeats: true,
          help: "a JavaScript file that a recipe may have it run",
        },
        lease: {
          name: "--lease",
          value: number("SECONDS"),
          help: "how long after it dies or freezes its work goes to another",
          default: "15",
        },
      },
    },
    { title: RUNNING.title, flags: { threads, memory, chunkSize, bufferSize, checkpointEvery } },
    REPORTING,
  ],
  examples: [["Join a pool", "pairmill worker --queue redis://queue.internal --root /shared"]],
  isLong: true,

  async run(_operands, { queue, ...options }, { reporter, signal }) {
    // It has no end to show progress towards.
    reporter.stop();
    const { runWorker } = await import("@pairmill/distributed/bullmq");
    await runWorker(queue, { ...options, signal, onProgress: reporter.event });
  },
};
