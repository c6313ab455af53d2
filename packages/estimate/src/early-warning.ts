import { once } from "node:events";
import { formatBytes } from "@pairmill/core/internal";
import type { Guard, RunOptions } from "@pairmill/stream";
import { isPipe, learningPeakBytes, newWorker, planBytes } from "@pairmill/stream/internal";
import type { MemoryFit } from "./forecast/fit.ts";
import { likelyTextBytes } from "./forecast/layout.ts";
import { learningSize } from "./forecast/memory.ts";
import type { Subject } from "./forecast/survey.ts";

/** The distinct words are taken to be at worst all of the text up to this size, or else this share. */
const WORST_WORDS = { bytes: 2 ** 28, share: 1 / 2, meanBytes: 16 };
/** A run over less is refused by the learner itself about as soon. */
const LEAST_TEXT_BYTES = 2 ** 24;
const PROBE = { share: 1 / 50, leastBytes: 2 ** 21, mostBytes: 2 ** 24, limitMs: 1500 };
/** What the sample's thread takes: with its empty tables, and for each byte of text. */
const SAMPLER = { fixedBytes: 2 ** 26, forText: 6 };

/** What the sample's thread is given. */
export interface WarningSetup {
  subject: Subject;
  options: RunOptions;
}

/**
 * For the `guard` option of `trainCorpus`: warns, before counting starts, if learning is unlikely
 * to fit the memory budget. Only a corpus that is large beside the budget is sampled, for a second
 * or two.
 *
 * @example
 * ```ts
 * await trainCorpus(["corpus"], {
 *   guard: earlyWarning,
 *   onProgress: (event) => event.type === "warning" && console.warn(event.message, event.hint),
 * });
 * ```
 */
export const earlyWarning: Guard = {
  async check(inputs, run) {
    const { plan } = inputs;
    const baseBytes = process.memoryUsage.rss();
    const [textBytes, free] = [likelyTextBytes(plan), run.resources.memory - baseBytes];
    if (textBytes < LEAST_TEXT_BYTES) return;
    const wordBytes = Math.min(
      textBytes,
      Math.max(WORST_WORDS.bytes, WORST_WORDS.share * textBytes),
    );
    const worst = { wordBytes, distinctWords: wordBytes / WORST_WORDS.meanBytes };
    if (learningPeakBytes(0, learningSize(worst, worst, inputs.settings, run)) < free) return;
    if (plan.files.some(isPipe) || run.cluster?.leads === false) return;
    const wanted = Math.max(PROBE.leastBytes, Math.min(PROBE.mostBytes, PROBE.share * textBytes));
    const text = Math.min(wanted, (free - SAMPLER.fixedBytes) / SAMPLER.forText);
    if (text < PROBE.leastBytes / 2) return;

    const bytes = Math.ceil((text * planBytes(plan)) / textBytes);
    const probe = { bytes, seed: 0, limitMs: PROBE.limitMs };
    const { threads, memory, shardSize, chunkSize, bufferSize } = run.resources;
    const setup: WarningSetup = {
      subject: { ...inputs, probe, machines: 1, baseBytes },
      options: { threads, memory, shardSize, chunkSize, bufferSize },
    };
    // A fault in the corpus is for the run to report, when it comes to it.
    const fit = await fitOnThread(setup, run.signal).catch(() => undefined);
    run.signal?.throwIfAborted();
    if (fit?.verdict !== "no" && fit?.verdict !== "unlikely") return;
    const { low, expected, high } = fit.neededBytes;
    const range = `${formatBytes(low)} to ${formatBytes(high)}`;
    run.reporter.say(
      "warning",
      `this run will probably not fit: a sample says that learning needs about ${formatBytes(expected)} of memory (${range}), and the budget is ${formatBytes(memory)}`,
      `pass ${fit.remedies.join(", or ")}`,
    );
  },
};

/** WebAssembly memory is given back at once only when its thread ends, and the run needs it. */
async function fitOnThread(workerData: WarningSetup, signal?: AbortSignal): Promise<MemoryFit> {
  const worker = newWorker(new URL("./estimate-worker.js", import.meta.url), workerData);
  try {
    const [fit] = await once(worker, "message", { signal });
    return fit;
  } finally {
    await worker.terminate();
  }
}
