// Learns from words that fit in memory. It has a thread of its own, whose end frees that memory.
import {
  type Goal,
  learnFromWords,
  mergeRules,
  Pacer,
  type RuleSettings,
  type Start,
  Vocabulary,
} from "@pairmill/core/internal";
import { readBlocks } from "../../counts/counts-file.ts";
import type { LocalRun } from "../../run/run.ts";
import { Trace } from "../../run/trace.ts";
import { type Service, startThread } from "../../threads/thread.ts";
import { withRemoteThreads } from "../remote-threads.ts";
import type { Parts } from "./parts.ts";

interface PartsJob {
  parts: Parts;
  goal: Goal;
  rules: RuleSettings;
  threads: number;
}

interface PartsSetup extends PartsJob {
  start: Start;
  merges: readonly number[];
}

interface PartsLearner {
  learn(): Promise<void>;
}

/** Adds merges to the vocabulary as the thread finds them. */
export async function learnOnThread(
  job: PartsJob,
  vocabulary: Vocabulary,
  onMerges: (() => Promise<void>) | undefined,
  run: LocalRun,
): Promise<void> {
  const stop = (): void => void thread.close();
  let reported = Promise.resolve();
  const onEvent = (merges: number[]): void => {
    vocabulary.addAll(merges);
    reported = reported.then(onMerges);
    reported.catch(stop);
  };
  const setup = { ...job, start: vocabulary.start, merges: vocabulary.merges };
  const thread = run.reporter.trace.watch(
    "learning",
    startThread(partsLearnerService, setup, onEvent, "worker"),
  );
  run.signal?.addEventListener("abort", stop);
  try {
    run.signal?.throwIfAborted();
    await thread.call("learn");
  } finally {
    run.signal?.removeEventListener("abort", stop);
    await thread.close();
    // If the thread was stopped, these give the reason.
    await reported;
    run.signal?.throwIfAborted();
  }
}

/** Each event holds the merges since the last. */
export const partsLearnerService: Service<PartsSetup, number[], PartsLearner> = {
  name: "learnParts",
  create: (setup, emit) => ({ learn: () => learnParts(setup, emit) }),
};

async function learnParts(
  { parts, goal, rules, threads, start, merges }: PartsSetup,
  emit: (merges: number[]) => void,
): Promise<void> {
  const vocabulary = new Vocabulary(start, mergeRules(rules));
  vocabulary.addAll(merges);
  let sent = merges.length;
  function onMerges(): void {
    emit(vocabulary.merges.slice(sent));
    sent = vocabulary.merges.length;
  }
  async function* words(): AsyncGenerator<Uint8Array> {
    for (const file of parts.files) yield* readBlocks(file);
  }
  const context = { pacer: new Pacer(), onMerges };
  await withRemoteThreads(threads - 1, new Trace(), (remotes) =>
    learnFromWords(words(), parts.encodedAt, vocabulary, goal, { ...context, remotes }),
  );
  onMerges();
}
