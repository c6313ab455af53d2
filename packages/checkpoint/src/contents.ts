import type { LearnOptions, WordOptions } from "@pairmill/core";
import type { TextTotals } from "@pairmill/stream";
import { JobCounts, toOptions } from "@pairmill/stream/internal";
import { vocabSizeOf } from "./merges-file.ts";
import type { MergesStore } from "./merges-store.ts";

/** The counts that were made with one choice of reading and word settings. */
export interface SavedCounts extends TextTotals {
  settings: WordOptions;
  /** How many counts files hold them. */
  fileCount: number;
  /** The input files that they cover, in whole or in part. */
  inputs: string[];
}

/** The merges that were learned from one corpus with one choice of settings. */
export interface SavedTokenizer {
  /** `vocabSize` here is what the run was asked for. */
  settings: WordOptions & LearnOptions;
  /** The merges so far. */
  merges: number;
  /** The tokens so far. */
  vocabSize: number;
  /** Whether learning reached the size asked for, or ran out of pairs. */
  isFinished: boolean;
  /** ISO 8601. */
  savedAt: string;
}

/** What a checkpoint holds. Plain JSON. */
export interface CheckpointDescription {
  counts: SavedCounts[];
  /** The latest first. */
  tokenizers: SavedTokenizer[];
  /** A message for each file that is damaged or cannot be read. A run redoes its work. */
  problems: string[];
}

export async function readContents(
  checkpoint: string,
  store: MergesStore,
  signal?: AbortSignal,
): Promise<CheckpointDescription> {
  const counts = await JobCounts.summarize(checkpoint, { verify: true, signal });
  const merges = await store.readAll();
  return {
    counts: counts.jobs.map(({ words, fileCount, inputs, totals }) => ({
      settings: toOptions(words ?? {}),
      fileCount,
      inputs,
      ...totals,
    })),
    tokenizers: merges.files.map((file) => {
      const { words, roles, learning } = file.settings;
      const vocabSize = vocabSizeOf(file);
      return {
        settings: toOptions({ ...words, ...roles, ...learning }),
        merges: file.merges.length / 2,
        vocabSize,
        isFinished: file.isExhausted || vocabSize >= learning.vocabSize,
        savedAt: file.savedAt,
      };
    }),
    problems: [...counts.problems, ...merges.problems].map(({ message }) => message),
  };
}
