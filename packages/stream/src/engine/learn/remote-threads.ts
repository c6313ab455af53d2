import { type RemoteThread, unpackError } from "@pairmill/core/internal";
import type { Trace } from "../run/trace.ts";
import { Mailbox, newMailbox } from "../threads/mailbox.ts";
import { startThread } from "../threads/thread.ts";
import { learningService } from "./learning-thread.ts";

/** Each merge waits for every thread and sums their replies, so more would not pay. */
const MAX_THREADS = 8;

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
    // Once this thread blocks on a mailbox, it cannot hear that another failed to start.
    await Promise.all(threads.map((thread) => thread.call("ready")));
    for (const thread of threads) thread.call("serve").catch(() => undefined);
    return await work(
      setups.map(({ requests, replies }) =>
        remoteThread(new Mailbox(requests), new Mailbox(replies)),
      ),
    );
  } finally {
    for (const end of ends) end();
    await Promise.all(threads.map((thread) => thread.close()));
  }
}

function remoteThread(requests: Mailbox, replies: Mailbox): RemoteThread {
  return {
    send: (request) => requests.write(request),
    receive() {
      const reply = replies.read();
      if (!Number.isNaN(reply[0])) return reply;
      throw unpackError(JSON.parse(Buffer.from([...reply.subarray(1)]).toString()));
    },
  };
}
