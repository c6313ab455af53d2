// For the other Pairmill packages, which pin this one's exact version. It is no part of the public
// API, and may change in any release.

export type { ReadNeeds } from "./corpus/documents/corpus-batch.ts";
export { readSettings } from "./corpus/documents/options.ts";
export { isObject } from "./corpus/documents/record-values.ts";
export { cutTestFor } from "./corpus/documents/safe-cuts.ts";
export { noTotals, sumTotals } from "./corpus/documents/totals.ts";
export { fingerprintOf } from "./corpus/files/fingerprint.ts";
export { type InputFile, isPipe, storedBytesOf } from "./corpus/files/input-file.ts";
export { END, overlap, type Range, subtract, unite } from "./corpus/files/ranges.ts";
export { documentLine, textAt } from "./corpus/formats/json/document-line.ts";
export { MANIFEST_HEAD } from "./corpus/plan/partition-manifest.ts";
export { type Plan, planBytes, type Shard } from "./corpus/plan/plan.ts";
export { planCorpus } from "./corpus/plan/plan-corpus.ts";
export { readRanges } from "./corpus/read/read-ranges.ts";
export { sliceBatch, widthOf } from "./corpus/read/slice-batch.ts";
export { checkChoice } from "./corpus/steps/check-choice.ts";
export { stepsOf } from "./corpus/steps/options.ts";
export { type DocumentJob, isOneDocument, readJob } from "./corpus/steps/read-job.ts";
export { modulesOf } from "./corpus/steps/step.ts";
export type { ClusterRun } from "./engine/count/cluster.ts";
export { countPlan, destinationOf, missingTasks } from "./engine/count/count-plan.ts";
export { countTasks, taskBytes } from "./engine/count/count-tasks.ts";
export { planTraining, type TrainingPlan } from "./engine/count/plan-inputs.ts";
export { checkOverlaps, wordDifferences } from "./engine/counts/agreement.ts";
export { type Counted, openSum } from "./engine/counts/counted.ts";
export { openCounts, readBlocks, readCountsInfo } from "./engine/counts/counts-file.ts";
export { loadGiven } from "./engine/counts/given-counts.ts";
export { type CountsFile, type Coverage, layoutOf } from "./engine/counts/info.ts";
export { jobFolder, listCounts } from "./engine/counts/locations.ts";
export { FAN_IN, groupsOf, mergeGroups } from "./engine/counts/merge-groups.ts";
export { matcher, pickCounts } from "./engine/counts/pick-counts.ts";
export { type Launch, launchDifference, showRanks } from "./engine/counts/shares.ts";
export { writeTemporary } from "./engine/counts/write-temporary.ts";
export { learningThreads } from "./engine/learn/remote-threads.ts";
export { type MergesIdentity, type SavedMerges, storedSettings } from "./engine/run/checkpoint.ts";
export { type Job, keyOf } from "./engine/run/job.ts";
export {
  budgetForCounting,
  learningPeakBytes,
  leastCountingMemory,
  MAIN_GROWTH_BYTES,
  readerBytes,
  THREAD_BYTES,
} from "./engine/run/memory.ts";
export { type ResumableRun, readContextOf } from "./engine/run/run.ts";
export { toOptions } from "./engine/run/to-options.ts";
export type { Span } from "./engine/run/trace.ts";
export { newWorker } from "./engine/threads/new-worker.ts";
export { withRun } from "./engine/with-run.ts";
export { bufferOf } from "./storage/buffer-of.ts";
export { checkWritable } from "./storage/check-writable.ts";
export { laterVersion } from "./storage/later-version.ts";
export {
  folderOf,
  isBelow,
  joinLocation,
  nameOf,
  resolveLocation,
  schemeOf,
  showLocation,
} from "./storage/location.ts";
export { importOptional } from "./storage/optional-dependency.ts";
export { readWhole } from "./storage/read-whole.ts";
export { removeAbandoned } from "./storage/remove-abandoned.ts";
export type { StoredFile } from "./storage/storage.ts";
export { storageFor } from "./storage/storage-for.ts";
