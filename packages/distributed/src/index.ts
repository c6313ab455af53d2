export type { PartitionCorpusOptions, RankOptions, WaitOptions } from "./options.ts";
export type { PartitionManifest, PartSummary } from "./partition/manifest.ts";
export { partitionCorpus } from "./partition/partition-corpus.ts";
export { identifyRank, type RankIdentity } from "./ranks/identity.ts";
export { type PlanSharesOptions, planShares, type ShareSummary } from "./ranks/plan-shares.ts";
export { type RankClusterOptions, rankCluster } from "./ranks/rank-cluster.ts";
export { rankShare } from "./ranks/rank-share.ts";
