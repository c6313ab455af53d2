import type { LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import type { ReadOptions } from "../corpus/documents/options.ts";
import type { ChooseOptions } from "../corpus/steps/options.ts";
import type { Evaluation } from "../engine/evaluate/evaluation.ts";
import type { RunSummary } from "../engine/run/events.ts";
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

/** What a recipe's nodes share. A node's own parameter of the same name wins. */
export interface RecipeSettings
  extends ReadOptions,
    WordOptions,
    LearnOptions,
    Pick<ChooseOptions, "seed"> {}

/** What every node but a source has. */
export interface NodeBase {
  /** Unique in its recipe. */
  id: string;
  /** The ids of the nodes that it takes. Of several it takes the union. */
  inputs: string | readonly string[];
}

/** What one node made. */
export interface NodeResult {
  /** The files that it wrote. */
  outputs: string[];
  /** What went into it. */
  summary: RunSummary;
  /** Of a `train` or `export` node. */
  tokenizer?: Tokenizer;
  /** Of an `eval` node. */
  evaluation?: Evaluation;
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
