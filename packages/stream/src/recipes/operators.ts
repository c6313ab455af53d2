import type { Operator } from "./operator.ts";
import type { AuditNode } from "./operators/audit.ts";
import type { CountNode } from "./operators/count.ts";
import type { EvalNode } from "./operators/eval.ts";
import type { ExportNode } from "./operators/export.ts";
import type { FilterNode } from "./operators/filter.ts";
import type { FlatMapNode } from "./operators/flat-map.ts";
import type { LoadNode } from "./operators/load.ts";
import type { MapNode } from "./operators/map.ts";
import type { MapCountsNode } from "./operators/map-counts.ts";
import type { MixNode } from "./operators/mix.ts";
import type { ModuleNode } from "./operators/module.ts";
import type { PruneNode } from "./operators/prune.ts";
import type { SampleNode } from "./operators/sample.ts";
import type { SourceNode } from "./operators/source.ts";
import type { TrainNode } from "./operators/train.ts";
import type { WriteNode } from "./operators/write.ts";

/** A node of a recipe; `op` says which. */
export type RecipeNode =
  | SourceNode
  | FilterNode
  | MapNode
  | FlatMapNode
  | SampleNode
  | ModuleNode
  | CountNode
  | MixNode
  | MapCountsNode
  | TrainNode
  | LoadNode
  | PruneNode
  | ExportNode
  | EvalNode
  | AuditNode
  | WriteNode;

export type OperatorName = RecipeNode["op"];

const OPERATORS: Record<OperatorName, () => Promise<{ operator: unknown }>> = {
  source: () => import("./operators/source.ts"),
  filter: () => import("./operators/filter.ts"),
  map: () => import("./operators/map.ts"),
  "flat-map": () => import("./operators/flat-map.ts"),
  sample: () => import("./operators/sample.ts"),
  module: () => import("./operators/module.ts"),
  count: () => import("./operators/count.ts"),
  mix: () => import("./operators/mix.ts"),
  "map-counts": () => import("./operators/map-counts.ts"),
  train: () => import("./operators/train.ts"),
  load: () => import("./operators/load.ts"),
  prune: () => import("./operators/prune.ts"),
  export: () => import("./operators/export.ts"),
  eval: () => import("./operators/eval.ts"),
  audit: () => import("./operators/audit.ts"),
  write: () => import("./operators/write.ts"),
};

export const OPERATOR_NAMES = Object.keys(OPERATORS) as OperatorName[];

/** Imports an operator on first use, so that a run pays only for those that it has. */
export async function loadOperator(name: OperatorName): Promise<Operator<RecipeNode>> {
  return (await OPERATORS[name]()).operator as Operator<RecipeNode>;
}
