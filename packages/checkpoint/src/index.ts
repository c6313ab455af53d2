export { type CheckpointFolder, openCheckpoint } from "./checkpoint.ts";
export type { CheckpointDescription, SavedCounts, SavedTokenizer } from "./contents.ts";
export type { CheckpointFit, CheckpointFitOptions } from "./fit.ts";
