import { checkOptions } from "@pairmill/core/internal";
import { planTraining, withRun } from "@pairmill/stream/internal";
import { type Estimate, forecast } from "./forecast/forecast.ts";
import { ESTIMATE_OPTIONS, type EstimateOptions } from "./options.ts";

const DEFAULT_PROBE_BYTES = 2 ** 25;
/** What follows the reading takes about as long again, and then the learner is timed. */
const DEFAULT_LIMIT_MS = 3500;

/**
 * Forecasts what `trainCorpus` would find and cost, given the same inputs and options, from a
 * sample that `seed` chooses. A corpus that is no larger than the sample is counted whole.
 *
 * @example
 * ```ts
 * const { peakMemoryBytes, seconds, fit } = await estimate(["data"], { memory: 8e9 });
 * if (fit.verdict !== "yes") console.log(`request ${fit.neededBytes.high} bytes`);
 * ```
 */
export async function estimate(
  inputs: readonly string[],
  options: EstimateOptions = {},
): Promise<Estimate> {
  const startMs = performance.now();
  const { probeSize, worldSize: machines } = checkOptions(ESTIMATE_OPTIONS, options);
  const probe = {
    bytes: probeSize ?? DEFAULT_PROBE_BYTES,
    seed: options.seed ?? 0,
    limitMs: probeSize === null ? DEFAULT_LIMIT_MS : Number.POSITIVE_INFINITY,
  };
  return withRun(options, async (run) => {
    const opened = await planTraining(inputs, options, run);
    const planned = { ...opened, probe, machines, baseBytes: process.memoryUsage.rss() };
    return forecast(planned, run, (performance.now() - startMs) / 1000);
  });
}
