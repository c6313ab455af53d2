// For the other Pairmill packages, which pin this one's exact version. It is no part of the public
// API, and may change in any release.

export { type Inputs, openInputs } from "./count/count-inputs.ts";
export {
  countPlan,
  destinationOf,
  identityOf,
  missingTasks,
  planBytes,
} from "./count/count-plan.ts";
export { countTasks, taskBytes } from "./count/count-tasks.ts";
export type { Task } from "./count/counting-thread.ts";
export { checkOverlaps, wordDifferences } from "./counts/agreement.ts";
export { FAN_IN, groupsOf, mergeGroups } from "./counts/compact.ts";
export type { Counted } from "./counts/counted.ts";
export { openSum } from "./counts/counted.ts";
export { openCounts, readBlocks, readCountsInfo, writeCounts } from "./counts/counts-file.ts";
export { loadGiven } from "./counts/given-counts.ts";
export {
  type CountsFile,
  type CountsInfo,
  type Coverage,
  layoutOf,
  noTotals,
  sumTotals,
} from "./counts/info.ts";
export {
  jobFolder,
  listCounts,
  matcher,
  newCountsLocation,
  pickCounts,
} from "./counts/saved-counts.ts";
export { type Launch, launchDifference, showRanks } from "./counts/shares.ts";
export { documentLine, textAt } from "./formats/json/document-line.ts";
export { toOptions } from "./inspect/to-options.ts";
export { learningThreads } from "./learn/lend-threads.ts";
export { importOptional } from "./optional-dependency.ts";
export { fingerprintOf } from "./plan/fingerprint.ts";
export { END, type InputFile, isPipe, type Plan, type Range, type Shard } from "./plan/plan.ts";
export { planCorpus } from "./plan/plan-corpus.ts";
export { overlap, subtract, unite } from "./plan/ranges.ts";
export { PARTITION_FORMAT } from "./plan/survey-file.ts";
export type { CorpusBatch, ReadNeeds } from "./read/corpus-batch.ts";
export { type ReadSettings, readSettings } from "./read/options.ts";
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
export type { Span } from "./run/trace.ts";
export { checkChoice } from "./steps/check-choice.ts";
export { stepsOf } from "./steps/options.ts";
export { type DocumentJob, isOneDocument, readJob } from "./steps/read-job.ts";
export { modulesOf, type Step, usesPaths } from "./steps/step.ts";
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
export type { Storage, StoredFile } from "./storage/storage.ts";
export { storageFor } from "./storage/storage-for.ts";
