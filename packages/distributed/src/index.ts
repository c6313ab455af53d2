export type { PartitionManifest, PartSummary } from "./partition/manifest.ts";
export { type PartitionCorpusOptions, partitionCorpus } from "./partition/partition-corpus.ts";
export { identifyRank, type RankIdentity, type RankOptions } from "./ranks/identity.ts";
export { type PlanSharesOptions, planShares, type ShareSummary } from "./ranks/plan-shares.ts";
export { type RankClusterOptions, rankCluster } from "./ranks/rank-cluster.ts";
export { rankShare } from "./ranks/rank-share.ts";
export type { WaitOptions } from "./waiting.ts";
