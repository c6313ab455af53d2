export { identifyNode, type NodeIdentity, type RankOptions } from "./ranks/identity.ts";
export { type PlanSharesOptions, planShares, type ShareSummary } from "./ranks/plan-shares.ts";
export { type RankClusterOptions, rankCluster } from "./ranks/rank-cluster.ts";
export { rankShare } from "./ranks/rank-share.ts";
