// What an operator is, and what passes along a recipe's edges. An edge carries no data, only a way
// to request it, so that only what a result needs is ever read, and read once.
import type { Tokenizer, WordOptions } from "@pairmill/core";
import type { Option, TrainSettings, WordSettings } from "@pairmill/core/internal";
import type { ReadSettings } from "../corpus/documents/options.ts";
import type { Step } from "../corpus/steps/step.ts";
import type { PlannedInputs } from "../engine/count/plan-inputs.ts";
import type { Counted } from "../engine/counts/counted.ts";
import type { Context } from "./context.ts";
import type { NodeResult } from "./node.ts";

/** A recipe is checked against the JSON Schema that editors get, so a parameter needs no `check`. */
export type Param = Pick<Option, "help" | "expected" | "schema"> & Partial<Option>;
export type Params<Options> = Record<keyof Options, Param>;

export interface Operator<Node, Takes extends Kind = Kind> {
  /** One line, for editors. */
  summary: string;
  /** The kind of its inputs; null for a source. Documents given in place of counts are counted. */
  takes: Takes | null;
  params: Params<Omit<Node, "id" | "op" | "inputs">>;
  required?: (keyof Node & string)[];
  /** Checks the node, and says what it gives. It reads no corpus. */
  prepare(node: Node, inputs: Flows[Takes][], context: Context): Prepared | Promise<Prepared>;
}

export interface Prepared {
  gives?: Flow;
  /**
   * Makes the node a result. It is called before any counting, to find the sources and to request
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
  /** The branches whose counts it adds up. */
  branches: Branch[];
  /** The word options that upstream nodes have set. */
  words: WordOptions;
  /** An upstream node whose code changes the counts, so that they are no longer those of a text. */
  changedBy?: string;
  /** `training` is given where these counts, and no others, are what a tokenizer learns from. */
  request(words: WordSettings, training?: Training): Promise<Lazy<Counted>>;
}

export interface Training {
  /** The `train` node. */
  id: string;
  settings: TrainSettings;
}

export interface TokenizerFlow extends FlowBase {
  kind: "tokenizer";
  /** How it will be trained, where that is known beforehand. */
  settings?: Lazy<TrainSettings>;
  request(): Promise<Lazy<Tokenizer>>;
}

/** A path from one source through document operators. It is counted as one job. */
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

/** A step, or a step that is known only after a pass over the documents. */
export type Stage = Step | { op: "pending"; id: string; find: Lazy<Step> };
