import {
  type InputFile,
  isOneDocument,
  type ResumableRun,
  type TrainingPlan,
} from "@pairmill/stream/internal";
import { type Probe, type Sample, takeSample } from "../sample/sample.ts";
import { fitOf, type MemoryFit } from "./fit.ts";
import { atEachBound, type Bound, type Interval } from "./interval.ts";
import { type Layout, layOut } from "./layout.ts";
import { learningSize } from "./memory.ts";
import { forecastTables, type Tables } from "./tables.ts";
import { readingSeconds } from "./time.ts";
import { totalOf } from "./totals.ts";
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
  documents: Interval;
  fit: MemoryFit;
}> {
  const { job, settings } = planned;
  const layout = layOut(planned, run);
  const sample = await takeSample(planned, layout, run);
  const vocabulary = new Vocabulary(sample);
  const seconds = readingSeconds(sample, layout, vocabulary.textBytes.expected);
  const saves = run.checkpoint ? Math.max(1, (1000 * seconds) / run.checkpointMs) : 1;
  const tablesAt = (bound: Bound): Tables => forecastTables(vocabulary, layout, saves, bound);
  const tables = { low: tablesAt("low"), expected: tablesAt("expected"), high: tablesAt("high") };
  const documents = documentsOf(planned, sample);
  const fit = fitOf({
    vocabulary,
    layout,
    sizeOf: (words: Words, bound: Bound) => learningSize(words, tables[bound].words, settings, run),
    memoryBytes: run.resources.memory,
    minWordCount: settings.learning.minWordCount,
    sample: job.steps?.find((step) => step.op === "sample")?.fraction ?? 1,
    documents: documents.expected,
  });
  return { layout, sample, vocabulary, tables, documents, fit };
}

function documentsOf({ job, plan: { files } }: PlannedRun, sample: Sample): Interval {
  if (sample.isExact || job.steps !== null) return totalOf(sample, (read) => read.documents);
  // Few blocks hold the end of a file, so the files that are one document each are just counted.
  const isSingle = (file: InputFile): boolean => isOneDocument(file, job.reading);
  const others = totalOf(sample, (read) => (isSingle(read.part.file) ? 0 : read.documents));
  const singles = files.filter(isSingle).length;
  return atEachBound((bound) => singles + others[bound]);
}
