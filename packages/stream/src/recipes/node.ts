import type { FinishOptions, LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import type { ReadOptions } from "../corpus/documents/options.ts";
import type { ChooseOptions } from "../corpus/steps/options.ts";
import type { Audit } from "../engine/audit/findings.ts";
import type { Evaluation } from "../engine/evaluate/evaluation.ts";
import type { RunSummary } from "../engine/run/events.ts";

/** What a recipe's nodes share. A node's own parameter of the same name wins. */
export interface RecipeSettings
  extends ReadOptions,
    WordOptions,
    LearnOptions,
    Omit<FinishOptions, "chatTemplate">,
    Pick<ChooseOptions, "holdout" | "seed"> {}

/** What every node but `source` and `load` has. */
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
  /** Of a `train`, `prune` or `export` node. */
  tokenizer?: Tokenizer;
  /** Of an `eval` node. */
  evaluation?: Evaluation;
  /** Of an `audit` node. */
  audit?: Audit;
}
