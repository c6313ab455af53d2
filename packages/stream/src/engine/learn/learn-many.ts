// Several tokenizers at once. A learner blocks its thread, and its memory comes back only when
// that thread ends, so each gets one of its own.
import { Tokenizer } from "@pairmill/core";
import { startSize, type TrainSettings } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import { bytesOf } from "../counts/merge-groups.ts";
import type { SavedMerges } from "../run/checkpoint.ts";
import { learningPeakBytes, THREAD_BYTES } from "../run/memory.ts";
import type { Run } from "../run/run.ts";
import { startThread } from "../threads/thread.ts";
import { identityOf } from "./learn-counted.ts";
import type { TrainingEvent } from "./training-thread.ts";

export interface Lesson {
  counted: Counted;
  settings: TrainSettings;
  /** Where it reports. */
  run: Run;
}

interface Share {
  threads: number;
  memory: number;
}

/** Starts as many at a time as the threads and the memory allow. Each ends or fails alone. */
export function learnMany(lessons: readonly Lesson[], run: Run): Promise<Tokenizer>[] {
  // Lessons that differ only in size are one course: the largest is learned, and the rest are cut.
  const courses = new Map<unknown, Lesson[]>();
  for (const lesson of lessons) {
    const key = identityOf(lesson.counted, lesson.settings)?.key ?? lesson;
    courses.set(key, [...(courses.get(key) ?? []), lesson]);
  }
  const width = Math.min(run.threads, courses.size);
  const threads = Math.floor(run.threads / width);
  const freeBytes = run.memory - process.memoryUsage.rss();
  const learned = new Map<Lesson, Promise<Tokenizer>>();
  const running = new Map<Promise<unknown>, number>();
  const hasRoom = (bytes: number): boolean =>
    running.size < width &&
    [...running.values()].reduce((sum, held) => sum + held, bytes) <= freeBytes;

  let turn: Promise<unknown> = Promise.resolve();
  for (const course of courses.values()) {
    course.sort((a, b) => b.settings.learning.vocabSize - a.settings.learning.vocabSize);
    const bytes = mostBytes(course[0], threads);
    // One that is sure to fit needs no limit. Any other runs alone, and measures itself.
    const share = bytes <= freeBytes ? { threads, memory: Number.MAX_SAFE_INTEGER } : run;
    const admitted = turn.then(async () => {
      while (running.size > 0 && !hasRoom(bytes)) await Promise.race(running.keys());
      const held: Promise<unknown> = last.then(() => running.delete(held));
      running.set(held, bytes);
    });
    const known: { merges?: SavedMerges } = {};
    let last: Promise<unknown> = admitted;
    for (const lesson of course) {
      const tokenizer = last.then(() => learnApart(lesson, share, known));
      learned.set(lesson, tokenizer);
      last = tokenizer.catch(() => undefined);
    }
    turn = admitted;
  }
  return lessons.flatMap((lesson) => learned.get(lesson) ?? []);
}

/** An upper bound: it takes the files to have no word in common. */
function mostBytes({ counted: { files }, settings }: Lesson, threads: number): number {
  return learningPeakBytes(THREAD_BYTES, {
    distinctWords: files.reduce((sum, file) => sum + file.distinctWords, 0),
    wordBytes: bytesOf(files),
    vocabSize: settings.learning.vocabSize,
    startTokens: startSize(settings, null),
    threads,
  });
}

/** `known` holds the merges of the course so far, and gets this lesson's. */
async function learnApart(
  { counted, settings, run }: Lesson,
  { threads, memory }: Share,
  known: { merges?: SavedMerges },
): Promise<Tokenizer> {
  run.signal?.throwIfAborted();
  const identity = identityOf(counted, settings);
  const loaded =
    identity &&
    (await run.checkpoint?.loadMerges(identity, (message) => run.say("warning", message)));
  const mergesReused = (known.merges ? 0 : (loaded?.merges.length ?? 0)) / 2;
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const onAbort = (): void => void Atomics.store(stop, 0, 1);
  let saving: Promise<unknown> = Promise.resolve();
  const onEvent = (event: TrainingEvent): void => {
    if (event.type === "merges") {
      known.merges = event.merges;
      saving = saving.then(() => identity && run.checkpoint?.saveMerges(identity, event.merges));
      saving.catch(onAbort);
    } else if (event.type === "progress") run.progress(event.phase, event.done, event.total);
    else if (event.type === "finished") {
      const { distinctWords, merges, compression } = event.summary;
      Object.assign(run.found, {
        ...(compression && { compression }),
        distinctWords,
        merges,
        mergesReused: Math.min(merges, mergesReused),
      });
      run.finished(event.phase, event.seconds);
    } else run.say(event.type, event.message, event.hint);
  };
  const { shardSize, checkpointMs } = run;
  const options = {
    threads,
    memory,
    shardSize,
    checkpointEvery: checkpointMs / 1000,
    tempDir: await run.tempFolder(),
  };
  const setup = { counted, settings, options, saved: known.merges ?? loaded, stop };
  const thread = run.trace.watch(
    `training ${run.node}`,
    startThread("train", setup, onEvent, "worker"),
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
