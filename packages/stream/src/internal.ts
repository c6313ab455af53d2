// For the other Pairmill packages, which pin this one's exact version. It is no part of the public
// API, and may change in any release.

export { bufferOf } from "./buffer-of.ts";
export { type Inputs, openInputs } from "./count/count-inputs.ts";
export {
  countPlan,
  destinationOf,
  missingTasks,
  planBytes,
} from "./count/count-plan.ts";
export { countTasks, taskBytes } from "./count/count-tasks.ts";
export { checkOverlaps, wordDifferences } from "./counts/agreement.ts";
export { type Counted, openSum } from "./counts/counted.ts";
export { openCounts, readBlocks, readCountsInfo } from "./counts/counts-file.ts";
export { loadGiven } from "./counts/given-counts.ts";
export { type CountsFile, type Coverage, layoutOf } from "./counts/info.ts";
export { jobFolder, listCounts } from "./counts/locations.ts";
export { FAN_IN, groupsOf, mergeGroups } from "./counts/merge-groups.ts";
export { matcher, pickCounts } from "./counts/pick-counts.ts";
export { type Launch, launchDifference, showRanks } from "./counts/shares.ts";
export { writeTemporary } from "./counts/write-temporary.ts";
export { documentLine, textAt } from "./formats/json/document-line.ts";
export { isObject } from "./formats/record-values.ts";
export { laterVersion } from "./later-version.ts";
export { learningThreads } from "./learn/lend-threads.ts";
export { importOptional } from "./optional-dependency.ts";
export { fingerprintOf } from "./plan/fingerprint.ts";
export { MANIFEST_HEAD } from "./plan/partition-manifest.ts";
export {
  END,
  type InputFile,
  isPipe,
  type Plan,
  type Range,
  type Shard,
  storedBytesOf,
} from "./plan/plan.ts";
export { planCorpus } from "./plan/plan-corpus.ts";
export { overlap, subtract, unite } from "./plan/ranges.ts";
export type { ReadNeeds } from "./read/corpus-batch.ts";
export { readSettings } from "./read/options.ts";
export { readRanges } from "./read/read-ranges.ts";
export { cutTestFor } from "./read/safe-cuts.ts";
export { sliceBatch, widthOf } from "./read/slice-batch.ts";
export { type MergesIdentity, type SavedMerges, storedSettings } from "./run/checkpoint.ts";
export { type Job, keyOf } from "./run/job.ts";
export {
  learningPeakBytes,
  leastCountingMemory,
  MAIN_GROWTH_BYTES,
  readerBytes,
  shareForCounting,
  THREAD_BYTES,
} from "./run/memory.ts";
export { Run } from "./run/run.ts";
export { toOptions } from "./run/to-options.ts";
export { noTotals, sumTotals } from "./run/totals.ts";
export type { Span } from "./run/trace.ts";
export { checkChoice } from "./steps/check-choice.ts";
export { stepsOf } from "./steps/options.ts";
export { type DocumentJob, isOneDocument, readJob } from "./steps/read-job.ts";
export { modulesOf } from "./steps/step.ts";
export { checkWritable } from "./storage/check-writable.ts";
export {
  folderOf,
  isBelow,
  joinLocation,
  nameOf,
  resolveLocation,
  schemeOf,
  showLocation,
} from "./storage/location.ts";
export { readWhole } from "./storage/read-whole.ts";
export { removeAbandoned } from "./storage/remove-abandoned.ts";
export type { StoredFile } from "./storage/storage.ts";
export { storageFor } from "./storage/storage-for.ts";
export { newWorker } from "./threads/new-worker.ts";
