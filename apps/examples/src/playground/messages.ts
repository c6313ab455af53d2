// What the page and its worker say to each other.
import type { PatternName } from "@pairmill/core";

/** What to train on. A text file is one document, and so is a line of JSON Lines. */
export interface Job {
  files: File[];
  isSample: boolean;
  pattern: PatternName;
}

export interface Token {
  id: number;
  /** Its text in quotes, with `\xe2` for a part of a character. */
  label: string;
  bytes: number;
}

/**
 * A stretch of text, and the tokens `[from, to)` that spell it: one, or several that share a
 * character, or none for white space that the pattern drops.
 */
export interface Piece {
  text: string;
  from: number;
  to: number;
}

/** A text under one vocabulary size. `tokens` and `pieces` may cover only its start. */
export interface View {
  vocabSize: number;
  textBytes: number;
  tokenCount: number;
  tokens: Token[];
  pieces: Piece[];
  /** The last tokens that the vocabulary has room for, newest first. */
  newest: Token[];
}

/** A text under a vocabulary of the same size whose last merges may span words. */
export interface SuperwordView extends View {
  superwords: number;
}

export type Request =
  | { type: "train"; job: Job }
  | { type: "cancel" }
  | { type: "view"; text: string; vocabSize: number }
  | { type: "viewSuperwords"; text: string; vocabSize: number }
  | { type: "export"; vocabSize: number };

export type Reply =
  | { type: "progress"; phase: "count" | "learn"; done: number; total: number }
  | { type: "trained"; job: Job; vocabSize: number; seconds: number; emptyFiles: string[] }
  | { type: "cancelled" }
  | { type: "viewed"; view: View }
  | { type: "viewedSuperwords"; view: SuperwordView }
  | { type: "exported"; json: string }
  | { type: "failed"; request: Request["type"]; message: string; hint?: string };

/** Every vocabulary starts with one token for each byte. */
export const BYTE_TOKENS = 256;
