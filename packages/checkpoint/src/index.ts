export { type CheckpointFolder, openCheckpoint } from "./checkpoint.ts";
export type { CheckpointContents, SavedCounts, SavedTokenizer } from "./contents.ts";
export type { Fit, FitOptions } from "./fit.ts";
