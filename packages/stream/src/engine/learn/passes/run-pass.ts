import { addCounts, type GivesUp, type Pass } from "@pairmill/core/internal";
import { fewerFiles } from "../../counts/counted.ts";
import { readBlocks } from "../../counts/counts-file.ts";
import type { CountsFile } from "../../counts/info.ts";
import { bytesOf } from "../../counts/merge-groups.ts";
import type { PassThreads } from "../../run/memory.ts";
import type { LocalRun } from "../../run/run.ts";
import { startThread } from "../../threads/thread.ts";
import { type Parts, removeParts } from "./parts.ts";
import { passService, type Spill } from "./pass-thread.ts";

/** More files than this are first added up on other threads, which give their memory back. */
const MAX_FILES_HERE = 8;
/** The share of the words from which the size of all their counts is judged. */
const LEAST_SAMPLE = 1 / 16;

export interface PassWatch {
  /** Is told the fraction that has been read. */
  onRead(fraction: number): void;
  givesUp: GivesUp | undefined;
}

/**
 * Counts pairs or fragments on as many threads as the budget allows, and yields their sum. It leaves
 * `parts` encoded with the pass's merges.
 */
export async function* runPass(
  pass: Pass,
  parts: Parts,
  budget: PassThreads,
  watch: PassWatch,
  run: LocalRun,
): AsyncGenerator<Uint8Array> {
  const { spills, isGivenUp } = await countParts(pass, parts, budget, watch, run);
  if (!isGivenUp) yield* readSum(spills, () => watch.onRead(1), run);
  await removeParts(spills);
}

/** Adds the counts files of a pass up, in little memory. */
export async function* readSum(
  given: CountsFile[],
  onRead: () => void,
  run: LocalRun,
): AsyncGenerator<Uint8Array> {
  const files = await fewerFiles(given, MAX_FILES_HERE, undefined, run);
  const check = (): void => {
    run.signal?.throwIfAborted();
    onRead();
  };
  yield* addCounts(files.map((file) => readBlocks(file, check)));
  await removeParts(
    files.filter((file) => !given.some(({ location }) => location === file.location)),
  );
}

async function countParts(
  pass: Pass,
  parts: Parts,
  budget: PassThreads,
  { onRead, givesUp }: PassWatch,
  run: LocalRun,
): Promise<{ spills: CountsFile[]; isGivenUp: boolean }> {
  const queue = parts.files.splice(0);
  const totalBytes = bytesOf(queue);
  const { threads: count, tableBytes } = budget;
  const folder = await run.resources.tempFolder();
  const setup = { pass, encodedAt: parts.encodedAt, tableBytes, folder };
  parts.encodedAt = pass.encoding.tokens;
  let doneBytes = 0;
  let isGivenUp = false;
  const spilled: Spill = { countsBytes: 0, wordBytes: 0 };
  function onSpill({ countsBytes, wordBytes }: Spill): void {
    spilled.countsBytes += countsBytes;
    spilled.wordBytes += wordBytes;
    if (isGivenUp || spilled.wordBytes < LEAST_SAMPLE * totalBytes) return;
    isGivenUp = givesUp?.(spilled.countsBytes / spilled.wordBytes) ?? false;
    if (isGivenUp) parts.files.push(...queue.splice(0));
  }
  const threads = Array.from({ length: count }, (_, index) =>
    run.reporter.trace.watch(`pass ${index}`, startThread(passService, setup, onSpill, "worker")),
  );
  try {
    const spills = await Promise.all(
      threads.map(async (thread) => {
        for (let part = queue.shift(); part; part = queue.shift()) {
          run.signal?.throwIfAborted();
          parts.files.push(await thread.call("count", part));
          doneBytes += part.blockBytes;
          onRead(doneBytes / totalBytes);
        }
        return thread.call("finish");
      }),
    );
    return { spills: spills.flat(), isGivenUp };
  } finally {
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
