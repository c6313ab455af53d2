export type { Manifest, Part } from "./partition/manifest.ts";
export { type PartitionOptions, partitionCorpus } from "./partition/partition-corpus.ts";
export { identifyNode, type NodeIdentity, type RankOptions } from "./ranks/identity.ts";
export { type PlanSharesOptions, planShares, type ShareSummary } from "./ranks/plan-shares.ts";
export { type RankClusterOptions, rankCluster } from "./ranks/rank-cluster.ts";
export { rankShare } from "./ranks/rank-share.ts";
export type { WaitOptions } from "./waiting.ts";
