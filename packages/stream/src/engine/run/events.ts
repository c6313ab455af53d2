import type { CompressionGain } from "@pairmill/core/internal";
import type { TextTotals } from "../../corpus/documents/totals.ts";

/**
 * A stage of a run. `count` reads text, and its unit is stored bytes. `load` adds the counts up for
 * the learner, and `write` for a file; their unit is bytes of counts. `learn` counts merges,
 * and `superwords` those that may span words.
 * `encode` turns text into ids, and `scan` looks for the latest documents; their unit is stored bytes.
 * `measure` finds what extending a tokenizer gained, in bytes of counts, or what pruning one lost, in
 * stored bytes. `holdout` encodes the held-out documents after training, in stored bytes. `balance`
 * tries weights for a mix, and has the progress of each try's own phases.
 */
export type Phase =
  | "count"
  | "load"
  | "learn"
  | "superwords"
  | "write"
  | "encode"
  | "scan"
  | "measure"
  | "holdout"
  | "balance";

/** How well a tokenizer compresses the documents that its training held out. */
export interface HoldoutCompression {
  documents: number;
  bytes: number;
  tokens: number;
  bytesPerToken: number;
}

/** What a run has found so far, and in the end. */
export interface RunSummary extends TextTotals {
  /** The part of `bytes` whose counts came from the checkpoint. */
  bytesReused: number;
  distinctWords: number;
  /** Merges learned, those that were reused included. */
  merges: number;
  /** The part of `merges` that came from the checkpoint. */
  mergesReused: number;
  /** With `superwords`: the part of `merges` that may span words. */
  superwords?: number;
  /** The passes that learning made, for superwords or because the distinct words did not fit. */
  passes?: number;
  /** When a tokenizer was extended or pruned: its compression of the corpus, before and after. */
  compression?: CompressionGain;
  /** After training with `holdout`. */
  holdout?: HoldoutCompression;
  /** When a mix was balanced for a tokenizer. Each member is by the id of the mix's input. */
  balance?: {
    /** As the mix's `weights`, they give the same tokenizer. */
    weights: Record<string, number>;
    /** The tokens of each translation, under the weights that the search started from. */
    tokensBefore: Record<string, number>;
    /** The same under `weights`. */
    tokensAfter: Record<string, number>;
  };
  /** The message of each warning, such as of text that was left out by a guess. Up to 100. */
  warnings: string[];
  seconds: number;
  /** The seconds of each phase that ran. */
  phases: Partial<Record<Phase, number>>;
  /** The peak resident memory of the whole process. */
  peakMemoryBytes: number;
}

/**
 * News from a run. In `progress`, `total` is null where it cannot be known, as for stdin. A `note`
 * is a choice made for the user; a `warning` is something that they may want to mend. Later
 * versions may add types and phases, and reword messages.
 */
export type RunEvent = {
  /** In a recipe: the node that it is about, or the nodes that are fused, as `web > good`. */
  node?: string;
} & (
  | {
      type: "progress";
      phase: Phase;
      done: number;
      total: number | null;
      /** While learning makes a pass: which one, from 1, and the fraction that it has read. */
      pass?: { number: number; fraction: number };
    }
  | { type: "finished"; phase: Phase; seconds: number; summary: RunSummary }
  | { type: "note" | "warning"; message: string; hint?: string }
);
