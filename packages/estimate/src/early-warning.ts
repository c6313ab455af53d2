import { once } from "node:events";
import { formatBytes } from "@pairmill/core/internal";
import type { Guard, RunOptions } from "@pairmill/stream";
import {
  type InputFile,
  isPipe,
  learningPeakBytes,
  newWorker,
  type Plan,
  planBytes,
} from "@pairmill/stream/internal";
import type { MemoryFit } from "./forecast/fit.ts";
import { likelyTextBytes } from "./forecast/layout.ts";
import { learningSize } from "./forecast/memory.ts";
import type { PlannedRun } from "./forecast/sizes.ts";

/** At worst, the distinct words take up this many bytes or this fraction of the text. */
const WORST_WORDS = { bytes: 2 ** 28, fraction: 1 / 2, meanBytes: 16 };
/** On less text, the learner's own check comes about as early. */
const MIN_TEXT_BYTES = 2 ** 24;
const PROBE = { fraction: 1 / 50, minBytes: 2 ** 21, maxBytes: 2 ** 24, limitMs: 1500 };
/** The memory of the sample's thread: its empty tables, and more per byte of text and per file. */
const SAMPLER = { fixedBytes: 2 ** 26, forText: 6, forFile: 2048 };

/** What the sample's thread is given. */
export interface WarningSetup {
  planned: Omit<PlannedRun, "plan">;
  /** The plan, as a message can carry it. */
  files: InputFile[];
  shards: ReturnType<Plan["shards"]["toJSON"]>;
  options: RunOptions;
}

/**
 * For the `guard` option of `trainCorpus`: warns, before counting starts, if the distinct words
 * are unlikely to fit the memory budget, so that learning will be slower. Only a corpus that is large
 * beside the budget is sampled, for a second or two.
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
    const { plan, ...rest } = inputs;
    const baseBytes = process.memoryUsage.rss();
    const [textBytes, free] = [likelyTextBytes(plan), run.resources.memory - baseBytes];
    if (textBytes < MIN_TEXT_BYTES) return;
    const wordBytes = Math.min(
      textBytes,
      Math.max(WORST_WORDS.bytes, WORST_WORDS.fraction * textBytes),
    );
    const worst = { wordBytes, distinctWords: wordBytes / WORST_WORDS.meanBytes };
    if (learningPeakBytes(0, learningSize(worst, worst, inputs.settings, run)) < free) return;
    if (plan.files.some(isPipe) || run.cluster?.leads === false) return;
    const wanted = Math.max(PROBE.minBytes, Math.min(PROBE.maxBytes, PROBE.fraction * textBytes));
    const fixedBytes = SAMPLER.fixedBytes + SAMPLER.forFile * plan.files.length;
    const text = Math.min(wanted, (free - fixedBytes) / SAMPLER.forText);
    if (text < PROBE.minBytes / 2) return;

    const bytes = Math.ceil((text * planBytes(plan)) / textBytes);
    const probe = { bytes, seed: 0, limitMs: PROBE.limitMs };
    const { threads, memory, shardSize, chunkSize, bufferSize } = run.resources;
    const setup: WarningSetup = {
      planned: { ...rest, probe, machines: 1, baseBytes },
      files: [...plan.files],
      shards: [...plan.shards],
      options: { threads, memory, shardSize, chunkSize, bufferSize },
    };
    // The run itself reports an error in the corpus, when it reaches it.
    const fit = await fitOnThread(setup, run.signal).catch(() => undefined);
    run.signal?.throwIfAborted();
    if (fit?.verdict !== "no" && fit?.verdict !== "unlikely") return;
    const { low, expected, high } = fit.neededBytes;
    const range = `${formatBytes(low)} to ${formatBytes(high)}`;
    const [outcome, remedy] =
      fit.leastBytes.expected > memory
        ? ["this run will probably not fit", "pass"]
        : [
            "the distinct words will probably not fit, so learning will make passes",
            "to learn faster, pass",
          ];
    run.reporter.say(
      "warning",
      `${outcome}: a sample says that the words need about ${formatBytes(expected)} of memory (${range}), and the budget is ${formatBytes(memory)}`,
      `${remedy} ${fit.remedies.join(", or ")}`,
    );
  },
};

/** WebAssembly memory is released promptly only when its thread ends, and the run needs it. */
async function fitOnThread(workerData: WarningSetup, signal?: AbortSignal): Promise<MemoryFit> {
  const worker = newWorker(new URL("./estimate-worker.js", import.meta.url), workerData);
  try {
    const [fit] = await once(worker, "message", { signal });
    return fit;
  } finally {
    await worker.terminate();
  }
}
