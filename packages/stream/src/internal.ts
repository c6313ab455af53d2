// For the other Pairmill packages, which pin this one's exact version. It is no part of the public
// API, and may change in any release.

export { fingerprintOf } from "./corpus/files/fingerprint.ts";
export { type InputFile, isPipe } from "./corpus/files/input-file.ts";
export { PackedList } from "./corpus/files/packed-list.ts";
export { END } from "./corpus/files/ranges.ts";
export { RecordLines } from "./corpus/formats/json/document-line.ts";
export { type Corpus, openCorpus } from "./corpus/open-corpus.ts";
export { MANIFEST_HEAD } from "./corpus/plan/partition-manifest.ts";
export { type Plan, planBytes } from "./corpus/plan/plan.ts";
export { splitBatch } from "./corpus/read/slice-batch.ts";
export { readCorpus } from "./corpus/read-corpus.ts";
export { isOneDocument, readJob } from "./corpus/steps/read-job.ts";
export { modulesOf } from "./corpus/steps/step.ts";
export { countPlan } from "./engine/count/count-plan.ts";
export { countShare } from "./engine/count/count-share.ts";
export { layOutCounting } from "./engine/count/layout.ts";
export { planTraining, type TrainingPlan } from "./engine/count/plan-inputs.ts";
export { wordDifferences } from "./engine/counts/agreement.ts";
export type { Counted } from "./engine/counts/counted.ts";
export { sumGiven } from "./engine/counts/given-counts.ts";
export { layoutOf } from "./engine/counts/info.ts";
export { JobCounts } from "./engine/counts/job-counts.ts";
export { type Launch, launchDifference, showRanks } from "./engine/counts/shares.ts";
export { learningThreads } from "./engine/learn/remote-threads.ts";
export { type MergesIdentity, type SavedMerges, storedSettings } from "./engine/run/checkpoint.ts";
export { type Job, jobOf, keyOf } from "./engine/run/job.ts";
export { learningPeakBytes, leastPassMemory } from "./engine/run/memory.ts";
export type { ResumableRun } from "./engine/run/run.ts";
export { toOptions } from "./engine/run/to-options.ts";
export type { Span } from "./engine/run/trace.ts";
export { newWorker } from "./engine/threads/new-worker.ts";
export { withRun } from "./engine/with-run.ts";
export { Folder, type FolderFile } from "./storage/folder.ts";
export { laterVersion } from "./storage/later-version.ts";
export { resolveLocation, schemeOf, showLocation } from "./storage/location.ts";
export { importOptional } from "./storage/optional-dependency.ts";
