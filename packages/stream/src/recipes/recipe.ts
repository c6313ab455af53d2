import type { RunSummary } from "../engine/run/events.ts";
import type { NodeResult, RecipeSettings } from "./node.ts";
import type { RecipeNode } from "./operators.ts";

/** The latest version of the recipe format. */
export const RECIPE_VERSION = 1;

/** A graph of operators, from sources to results. A recipe file holds the same, as YAML or JSON. */
export interface Recipe {
  /** The version of the format. Default: 1. */
  version?: 1;
  /** Defaults for every node. */
  settings?: RecipeSettings;
  /** In any order. */
  nodes: readonly RecipeNode[];
}

/** How a recipe's run ended. One node's failure does not stop those that do not depend on it. */
export interface RecipeResult {
  /** By node id. Empty on a machine of a cluster that does not lead. */
  results: Record<string, NodeResult>;
  /** By node id: why it has no result. */
  failures: Record<string, Error>;
  /** The text of all the sources, and the time of the whole run. */
  summary: RunSummary;
}
