import { isOneDocument, type ResumableRun, type TrainingPlan } from "@pairmill/stream/internal";
import { type Probe, type Sample, takeSample } from "../sample/sample.ts";
import { fitOf, type MemoryFit } from "./fit.ts";
import type { Bound } from "./interval.ts";
import { type Layout, layOut } from "./layout.ts";
import { learningSize } from "./memory.ts";
import { forecastTables, type Tables } from "./tables.ts";
import { readingSeconds } from "./time.ts";
import { Vocabulary, type Words } from "./vocabulary.ts";

/** What is known of a run before it is sampled. Plain data. */
export interface PlannedRun extends TrainingPlan, Pick<Layout, "machines" | "baseBytes"> {
  probe: Probe;
}

/** Takes a sample, and forecasts all that needs no timing of the learner. */
export async function forecastSizes(
  planned: PlannedRun,
  run: ResumableRun,
): Promise<{
  layout: Layout;
  sample: Sample;
  vocabulary: Vocabulary;
  tables: Record<Bound, Tables>;
  fit: MemoryFit;
}> {
  const { settings } = planned;
  const layout = layOut(planned, run);
  const sample = await takeSample(planned, layout, run);
  const vocabulary = new Vocabulary(sample);
  const seconds = readingSeconds(sample, layout, vocabulary.textBytes.expected);
  const saves = run.checkpoint ? Math.max(1, (1000 * seconds) / run.checkpointMs) : 1;
  const tablesAt = (bound: Bound): Tables => forecastTables(vocabulary, layout, saves, bound);
  const tables = { low: tablesAt("low"), expected: tablesAt("expected"), high: tablesAt("high") };
  const fit = fitOf({
    vocabulary,
    layout,
    sizeOf: (words: Words, bound: Bound) => learningSize(words, tables[bound].words, settings, run),
    memoryBytes: run.resources.memory,
    minWordCount: settings.learning.minWordCount,
    sample: sampledFraction(planned),
  });
  return { layout, sample, vocabulary, tables, fit };
}

/** The fraction of the documents that `sample` keeps, or null if there are not several to choose from. */
function sampledFraction({ job, plan: { files } }: PlannedRun): number | null {
  if (files.length <= 1 && files.every((file) => isOneDocument(file, job.reading))) return null;
  return job.steps?.find((step) => step.op === "sample")?.fraction ?? 1;
}
