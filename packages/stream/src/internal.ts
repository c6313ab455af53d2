export { wordDifferences } from "./counts/agreement.ts";
export { openCounts, readBlocks, readCountsInfo } from "./counts/counts-file.ts";
export { type CountsFile, type CountsInfo, type Coverage, sumTotals } from "./counts/info.ts";
export { jobFolder, listCounts } from "./counts/saved-counts.ts";
export { toOptions } from "./inspect/to-options.ts";
export { END, type InputFile, isPipe, type Plan, type Range, type Shard } from "./plan/plan.ts";
export { planCorpus } from "./plan/plan-corpus.ts";
export type { CorpusBatch, ReadNeeds } from "./read/corpus-batch.ts";
export { type ReadSettings, readSettings } from "./read/options.ts";
export { readRanges } from "./read/read-ranges.ts";
export type { MergesIdentity, SavedMerges } from "./run/checkpoint.ts";
export { type Job, keyOf } from "./run/job.ts";
export { checkWritable } from "./storage/check-writable.ts";
export {
  folderOf,
  joinLocation,
  nameOf,
  resolveLocation,
  showLocation,
} from "./storage/location.ts";
export { readWhole } from "./storage/read-whole.ts";
export { removeAbandoned } from "./storage/remove-abandoned.ts";
export type { Storage, StoredFile } from "./storage/storage.ts";
export { storageFor } from "./storage/storage-for.ts";
