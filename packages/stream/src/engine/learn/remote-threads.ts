import { setImmediate } from "node:timers/promises";
import { needsReply, type RemoteThread, unpackError } from "@pairmill/core/internal";
import type { Trace } from "../run/trace.ts";
import { Mailbox, newMailbox } from "../threads/mailbox.ts";
import { startThread, type Thread } from "../threads/thread.ts";
import { type LearningSetup, type LearningThread, learningService } from "./learning-thread.ts";

/** Each merge waits for every thread and sums their replies, so more would not pay. */
const MAX_THREADS = 8;
/** A thread takes 0.1 s to start. So that loading goes on meanwhile, this many blocks may wait for them. */
const BACKLOG_BLOCKS = 128;

/** The threads that learning uses, this one included. */
export function learningThreads(threads: number, countsBytes: number, shardSize: number): number {
  return Math.max(1, Math.min(threads, MAX_THREADS, Math.ceil(countsBytes / (shardSize / 2))));
}

/** Runs some work with this many other threads, each holding some of the learner's words. */
export async function withRemoteThreads<Result>(
  count: number,
  trace: Trace,
  work: (remotes: RemoteThread[]) => Promise<Result>,
): Promise<Result> {
  const setups = Array.from({ length: count }, () => ({
    requests: newMailbox(),
    replies: newMailbox(),
  }));
  const threads = setups.map((setup) =>
    startThread(learningService, setup, () => undefined, "worker"),
  );
  const ends = threads.map((_, index) => trace.begin(`learning ${index + 1}`, "learn"));
  try {
    return await work(
      setups.map((setup, index) => remoteThread(setup, threads[index], BACKLOG_BLOCKS / count)),
    );
  } finally {
    for (const end of ends) end();
    await Promise.all(threads.map((thread) => thread.close()));
  }
}

/** Starts the thread's loop, which ends only if the thread dies. */
function remoteThread(
  setup: LearningSetup,
  thread: Thread<LearningThread>,
  backlogBlocks: number,
): RemoteThread {
  const [requests, replies] = [new Mailbox(setup.requests), new Mailbox(setup.replies)];
  const death = thread.call("serve");
  death.catch(() => undefined);
  async function whileAlive<Result>(wait: Generator<void, Result>): Promise<Result> {
    for (let step = wait.next(); ; step = wait.next()) {
      if (step.done) return step.value;
      await Promise.race([death, setImmediate()]);
    }
  }
  const backlog: Float64Array[] = [];
  let sent = 0;
  return {
    async send(request) {
      const mayWait = sent++ < backlogBlocks && !needsReply(request);
      if (mayWait && requests.isFull) return void backlog.push(request.slice());
      for (const block of backlog.splice(0)) await whileAlive(requests.write(block));
      await whileAlive(requests.write(request));
    },
    async receive() {
      const reply = await whileAlive(replies.read());
      if (!Number.isNaN(reply[0])) return reply;
      throw unpackError(JSON.parse(Buffer.from([...reply.subarray(1)]).toString()));
    },
  };
}
