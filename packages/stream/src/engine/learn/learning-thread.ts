import { LearnerThread, needsReply, packError } from "@pairmill/core/internal";
import { Mailbox } from "../threads/mailbox.ts";
import type { Service } from "../threads/thread.ts";

export interface LearningSetup {
  requests: SharedArrayBuffer;
  replies: SharedArrayBuffer;
}

interface LearningThread {
  ready(): void;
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
      const work = thread.handle(request);
      for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
    } catch (error) {
      failure = Float64Array.from([Number.NaN, ...Buffer.from(JSON.stringify(packError(error)))]);
      return failure;
    }
  }

  return {
    ready: () => undefined,
    serve() {
      for (;;) {
        const request = requests.read();
        const reply = failure ?? handle(request);
        if (reply && needsReply(request)) replies.write(reply);
      }
    },
  };
}
