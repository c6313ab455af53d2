// Several tokenizers at once. A learner blocks its thread, and its memory comes back only when
// that thread ends, so each gets one of its own.

import { Tokenizer } from "@pairmill/core";
import { startSize, type TrainSettings } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import { withoutCovers } from "../counts/info.ts";
import type { SavedMerges } from "../run/checkpoint.ts";
import { learningPeakBytes, THREAD_BYTES } from "../run/memory.ts";
import type { ResumableRun } from "../run/run.ts";
import { startThread } from "../threads/thread.ts";
import { sizeOfFiles } from "./learning-budget.ts";
import { identityOf } from "./merges-log.ts";
import type { TrainingEvent } from "./training-thread.ts";
import { trainingService } from "./training-thread.ts";

export interface TrainingJob {
  counted: Counted;
  settings: TrainSettings;
  /** Where it reports. */
  run: ResumableRun;
}

interface Share {
  threads: number;
  memory: number;
}

/** Starts as many at a time as the threads and the memory allow. Each ends or fails alone. */
export function learnMany(
  trainingJobs: readonly TrainingJob[],
  run: ResumableRun,
): Promise<Tokenizer>[] {
  // Jobs that differ only in vocabulary size are learned once, at the largest size.
  const groups = new Map<unknown, TrainingJob[]>();
  for (const job of trainingJobs) {
    const key = identityOf(job.counted, job.settings)?.key ?? job;
    groups.set(key, [...(groups.get(key) ?? []), job]);
  }
  const width = Math.min(run.resources.threads, groups.size);
  const threads = Math.floor(run.resources.threads / width);
  const freeBytes = run.resources.memory - process.memoryUsage.rss();
  const learned = new Map<TrainingJob, Promise<Tokenizer>>();
  const running = new Map<Promise<unknown>, number>();
  const hasRoom = (bytes: number): boolean =>
    running.size < width &&
    [...running.values()].reduce((sum, held) => sum + held, bytes) <= freeBytes;

  let turn: Promise<unknown> = Promise.resolve();
  for (const group of groups.values()) {
    group.sort((a, b) => b.settings.learning.vocabSize - a.settings.learning.vocabSize);
    const bytes = mostBytes(group[0], threads);
    // One that is sure to fit needs no limit. Any other runs alone, and measures itself.
    const memory = Math.min(Number.MAX_SAFE_INTEGER, run.resources.mostMemory);
    const share = bytes <= freeBytes ? { threads, memory } : run.resources;
    const admitted = turn.then(async () => {
      while (running.size > 0 && !hasRoom(bytes)) await Promise.race(running.keys());
      const held: Promise<unknown> = last.then(() => running.delete(held));
      running.set(held, bytes);
    });
    const known: { merges?: SavedMerges } = {};
    let last: Promise<unknown> = admitted;
    for (const job of group) {
      const tokenizer = last.then(() => learnOnThread(job, share, known));
      learned.set(job, tokenizer);
      last = tokenizer.catch(() => undefined);
    }
    turn = admitted;
  }
  return trainingJobs.flatMap((job) => learned.get(job) ?? []);
}

function mostBytes({ counted: { files }, settings }: TrainingJob, threads: number): number {
  return learningPeakBytes(THREAD_BYTES, {
    ...sizeOfFiles(files),
    vocabSize: settings.learning.vocabSize,
    startTokens: startSize(settings, null),
    threads,
  });
}

/** `known` holds the merges of the group so far, and gets this job's. */
async function learnOnThread(
  { counted, settings, run }: TrainingJob,
  { threads, memory }: Share,
  known: { merges?: SavedMerges },
): Promise<Tokenizer> {
  run.signal?.throwIfAborted();
  const identity = identityOf(counted, settings);
  const loaded =
    identity &&
    (await run.checkpoint?.loadMerges(identity, (message) => run.reporter.say("warning", message)));
  const mergesReused = (known.merges ? 0 : (loaded?.merges.length ?? 0)) / 2;
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const onAbort = (): void => void Atomics.store(stop, 0, 1);
  let saving: Promise<unknown> = Promise.resolve();
  const onEvent = (event: TrainingEvent): void => {
    if (event.type === "merges") {
      known.merges = event.merges;
      saving = saving.then(() => identity && run.checkpoint?.saveMerges(identity, event.merges));
      saving.catch(onAbort);
    } else if (event.type === "progress")
      run.reporter.progress(event.phase, event.done, event.total, event.pass);
    else if (event.type === "finished") {
      const { distinctWords, merges, passes, compression } = event.summary;
      Object.assign(run.reporter.stats, {
        ...(compression && { compression }),
        ...(passes && { passes }),
        distinctWords,
        merges,
        mergesReused: Math.min(merges, mergesReused),
      });
      run.reporter.finished(event.phase, event.seconds);
    } else run.reporter.say(event.type, event.message, event.hint);
  };
  const options = {
    threads,
    memory,
    shardSize: run.resources.shardSize,
    checkpointEvery: run.checkpointMs / 1000,
    tempDir: await run.resources.tempFolder(),
  };
  const words = { ...counted, files: counted.files.map(withoutCovers), texts: [] };
  const setup = { counted: words, settings, options, saved: known.merges ?? loaded, stop };
  const thread = run.reporter.trace.watch(
    `training ${run.reporter.node}`,
    startThread(trainingService, setup, onEvent, "worker"),
  );
  run.signal?.addEventListener("abort", onAbort);
  try {
    run.signal?.throwIfAborted();
    const files = await thread.call("train");
    return Tokenizer.fromJSON(files["tokenizer.json"], files["tokenizer_config.json"]);
  } finally {
    run.signal?.removeEventListener("abort", onAbort);
    await thread.close();
    await saving;
  }
}
