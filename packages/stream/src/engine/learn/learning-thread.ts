import { Lane, needsReply, packError } from "@pairmill/core/internal";
import { Mailbox } from "../threads/mailbox.ts";

export interface LearningSetup {
  requests: SharedArrayBuffer;
  replies: SharedArrayBuffer;
}

/** A thread lent to the learner. A reply that starts with NaN spells a packed error. */
export function learningThread(
  setup: LearningSetup,
  _emit: () => void,
): { ready(): void; serve(): never } {
  const lane = new Lane();
  const requests = new Mailbox(setup.requests);
  const replies = new Mailbox(setup.replies);
  let failure: Float64Array | undefined;

  function handle(request: Float64Array): Float64Array | undefined {
    try {
      const work = lane.handle(request);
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
