// What an operator is, and what passes along a recipe's edges. Nothing that passes is data yet: it
// is a way to request for it, so that only what a result needs is ever read, and read once.
import type { Tokenizer, WordOptions } from "@pairmill/core";
import type { WordSettings } from "@pairmill/core/internal";
import type { ReadSettings } from "../corpus/documents/options.ts";
import type { Step } from "../corpus/steps/step.ts";
import type { PlannedInputs } from "../engine/count/plan-inputs.ts";
import type { Counted } from "../engine/counts/counted.ts";
import type { Context } from "./context.ts";
import type { Params } from "./params.ts";
import type { NodeResult } from "./recipe.ts";

export interface Operator<Node, Takes extends Kind = Kind> {
  /** One line, for editors. */
  summary: string;
  /** Where counts are taken, documents are too, and are counted. A source takes nothing. */
  takes: Takes | null;
  params: Params<Omit<Node, "id" | "op" | "inputs">>;
  required?: (keyof Node & string)[];
  /** Checks the node, and says what it gives. It reads no corpus. */
  prepare(node: Node, inputs: Flows[Takes][], context: Context): Prepared | Promise<Prepared>;
}

export interface Prepared {
  gives?: Flow;
  /**
   * Makes the node a result. It is called before any counting, to find the sources and to request for
   * counts; what it returns is called once they are counted.
   */
  open?(): Promise<Lazy<NodeResult>>;
}

export type Lazy<Value> = () => Promise<Value>;

export interface Flows {
  documents: DocumentFlow;
  counts: CountsFlow;
  tokenizer: TokenizerFlow;
}

export type Kind = keyof Flows;
export type Flow = Flows[Kind];

interface FlowBase {
  /** The node that gave it. */
  id: string;
}

export interface DocumentFlow extends FlowBase {
  kind: "documents";
  branches: Branch[];
}

export interface CountsFlow extends FlowBase {
  kind: "counts";
  /** All that it is made of. */
  branches: Branch[];
  /** The word options that nodes on its way have fixed. */
  words: WordOptions;
  request(words: WordSettings): Promise<Lazy<Counted>>;
}

export interface TokenizerFlow extends FlowBase {
  kind: "tokenizer";
  request(): Promise<Lazy<Tokenizer>>;
}

/** One way from a source through document operators: one job, with counts of its own. */
export interface Branch {
  source: CorpusSource;
  stages: Stage[];
  /** The nodes on the way, the source first. */
  nodes: string[];
}

export interface CorpusSource {
  id: string;
  reading: ReadSettings;
  open: Lazy<PlannedInputs>;
}

/** A step, or one that takes a pass over the documents to find. */
export type Stage = Step | { op: "pending"; id: string; find: Lazy<Step> };
