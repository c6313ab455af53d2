import { LearnerThread, needsReply, packError } from "@pairmill/core/internal";
import { Mailbox } from "../threads/mailbox.ts";
import type { Service } from "../threads/thread.ts";

export interface LearningSetup {
  requests: SharedArrayBuffer;
  replies: SharedArrayBuffer;
}

export interface LearningThread {
  serve(): never;
}

export const learningService: Service<LearningSetup, never, LearningThread> = {
  name: "learn",
  create,
};

/** Holds some of the words. A reply that starts with NaN holds a packed error. */
function create(setup: LearningSetup): LearningThread {
  const thread = new LearnerThread();
  const requests = new Mailbox(setup.requests);
  const replies = new Mailbox(setup.replies);
  let failure: Float64Array | undefined;

  function handle(request: Float64Array): Float64Array | undefined {
    try {
      return toEnd(thread.handle(request));
    } catch (error) {
      failure = Float64Array.from([Number.NaN, ...Buffer.from(JSON.stringify(packError(error)))]);
      return failure;
    }
  }

  return {
    serve() {
      for (;;) {
        const request = toEnd(requests.read());
        const reply = failure ?? handle(request);
        if (reply && needsReply(request)) toEnd(replies.write(reply));
      }
    },
  };
}

/** This thread has nothing else to listen for, so it never pauses. */
function toEnd<Result>(work: Generator<void, Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}
