// Forecasts a run from a fifth of its corpus, then trains within a memory budget.
import { formatBytes, formatCount } from "@pairmill/core";
import { earlyWarning, estimate } from "@pairmill/estimate";
import { trainCorpus } from "@pairmill/stream";
import { sampleFolder } from "./sample/declarations.ts";

const inputs = [sampleFolder()];
const options = { vocabSize: 4000, threads: 1, memory: 400e6 };

const { distinctWords, peakMemoryBytes, fit } = await estimate(inputs, {
  ...options,
  probeSize: 1.5e6,
});
const { low, expected, high } = distinctWords;
console.log(`expecting ${formatCount(expected)} distinct words (${low} to ${high})`);
console.log(`and ${formatBytes(peakMemoryBytes.expected)} of memory; fits: ${fit.verdict}`);

// Words that do not fit are learned in passes, with the same result.
const { summary } = await trainCorpus(inputs, { ...options, guard: earlyWarning });
const found = summary.distinctWords;
console.log(`found ${formatCount(found)}, in the range: ${low <= found && found <= high}`);
console.log(`within the budget: ${summary.peakMemoryBytes <= options.memory}`);
