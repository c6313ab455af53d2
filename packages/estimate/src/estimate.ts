import { wholeNumber } from "@pairmill/core/internal";
import type { TrainCorpusOptions } from "@pairmill/stream";
import { planTraining, withRun } from "@pairmill/stream/internal";
import { type Estimate, forecast } from "./forecast/forecast.ts";

const DEFAULT_PROBE_BYTES = 2 ** 25;
/** What follows the reading takes about as long again, and then the learner is timed. */
const DEFAULT_LIMIT_MS = 3500;
const MAX_WORLD_SIZE = 2 ** 20;

/** The options of {@link estimate}: those of the run, and how to sample it. */
export interface EstimateOptions extends Omit<TrainCorpusOptions, "cluster" | "trace" | "guard"> {
  /** The stored bytes to read. Default: 32 MiB, or less if that takes over a few seconds. */
  probeSize?: number;
  /** The machines, each like this one, that share the counting. Default: 1. */
  worldSize?: number;
}

/**
 * Forecasts what `trainCorpus` would find and cost, given the same inputs and options, from a
 * sample that `seed` chooses. A corpus that is no larger than the sample is counted whole.
 *
 * @example
 * ```ts
 * const { peakMemoryBytes, seconds, fit } = await estimate(["data"], { memory: 8e9 });
 * if (fit.verdict !== "yes") console.log(`book ${fit.neededBytes.high} bytes`);
 * ```
 */
export async function estimate(
  inputs: readonly string[],
  options: EstimateOptions = {},
): Promise<Estimate> {
  const startMs = performance.now();
  const { probeSize, worldSize = 1, ...training } = options;
  const machines = wholeNumber("worldSize", worldSize, 1, MAX_WORLD_SIZE);
  const probe = {
    bytes: wholeNumber("probeSize", probeSize ?? DEFAULT_PROBE_BYTES, 1),
    seed: options.seed ?? 0,
    limitMs: probeSize === undefined ? DEFAULT_LIMIT_MS : Number.POSITIVE_INFINITY,
  };
  return withRun(training, async (run) => {
    const opened = await planTraining(inputs, training, run);
    const subject = { ...opened, probe, machines, baseBytes: process.memoryUsage.rss() };
    return forecast(subject, run, (performance.now() - startMs) / 1000);
  });
}
