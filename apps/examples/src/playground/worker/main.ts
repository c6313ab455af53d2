// The worker owns the tokenizer, so that neither training nor a long text holds up the page.
import { PairmillError, type Tokenizer, train } from "@pairmill/core";
import type { Job, Reply, Request } from "../messages.ts";
import { Documents } from "./documents.ts";
import { Superwords } from "./superwords.ts";
import { viewOf } from "./view.ts";

const reply = (message: Reply): void => postMessage(message);

/** The result of the last training to finish, and the prefix of it that was last asked for. */
let tokenizers: { whole: Tokenizer; cut: Tokenizer; superwords: Superwords } | undefined;
let training: AbortController | undefined;

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  try {
    await answer(data);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    const hint = error instanceof PairmillError ? error.hint : undefined;
    reply({ type: "failed", request: data.type, message, hint });
  }
});

async function answer(request: Request): Promise<void> {
  switch (request.type) {
    case "train":
      training?.abort();
      training = new AbortController();
      return trainOn(request.job, training.signal);
    case "cancel":
      if (!training) return;
      training.abort();
      return reply({ type: "cancelled" });
    case "view":
      return reply({ type: "viewed", view: viewOf(cutTo(request.vocabSize), request.text) });
    case "viewSuperwords": {
      const view = await trained().superwords.viewOf(request.text, request.vocabSize);
      return reply({ type: "viewedSuperwords", view });
    }
    case "export":
      return reply({
        type: "exported",
        json: cutTo(request.vocabSize).toFiles()["tokenizer.json"],
      });
  }
}

async function trainOn(job: Job, signal: AbortSignal): Promise<void> {
  const began = performance.now();
  const bytes = job.files.reduce((sum, { size }) => sum + size, 0);
  reply({ type: "progress", phase: "count", done: 0, total: bytes });
  const documents = new Documents(job.files);
  try {
    const whole = await train(documents, {
      pattern: job.pattern,
      signal,
      onProgress: ({ phase, done, total }) => {
        if (!signal.aborted) reply({ type: "progress", phase, done, total: total ?? bytes });
      },
    });
    signal.throwIfAborted();
    tokenizers = { whole, cut: whole, superwords: new Superwords(documents, job.pattern) };
    const seconds = (performance.now() - began) / 1000;
    reply({
      type: "trained",
      job,
      vocabSize: whole.vocabSize,
      seconds,
      emptyFiles: [...documents.emptyFiles],
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (training?.signal === signal) training = undefined;
  }
}

function trained(): NonNullable<typeof tokenizers> {
  if (!tokenizers) throw new Error("Nothing is trained yet");
  return tokenizers;
}

/** A smaller vocabulary is a prefix of the merges, so it needs no training. */
function cutTo(vocabSize: number): Tokenizer {
  const tokenizers = trained();
  // The page may not have heard yet of a new and smaller tokenizer.
  const size = Math.min(vocabSize, tokenizers.whole.vocabSize);
  if (tokenizers.cut.vocabSize !== size) tokenizers.cut = tokenizers.whole.truncate(size);
  return tokenizers.cut;
}
