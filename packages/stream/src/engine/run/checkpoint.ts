import type { Learned, TrainSettings } from "@pairmill/core/internal";
import { keyOf } from "./job.ts";

/** What merges were learned from. With the same `key`, one list of merges begins the other. */
export interface MergesIdentity {
  /** A hash of the counts' jobs and inputs, and of every setting but the vocabulary size. */
  key: string;
  /** The same without the inputs' sizes and versions: a new `key` under it outdates the old ones. */
  family: string;
  settings: TrainSettings;
}

/** Settings as a checkpoint keeps them: with a hash in place of the tokenizer to extend. */
export function storedSettings({ base, ...settings }: TrainSettings): TrainSettings {
  if (!base) return settings;
  const hash = keyOf([base.tokens, Array.from(base.merges), base.listedSize, base.ignoreMerges]);
  return { ...settings, learning: { ...settings.learning, base: hash } };
}

/** Merges as a checkpoint keeps them. */
export interface SavedMerges extends Pick<Learned, "chars" | "merges"> {
  distinctWords: number;
  /** Whether no pair was left to merge. */
  isExhausted: boolean;
}

/**
 * A run's durable folder. It is opaque: get one from `openCheckpoint` of `@pairmill/checkpoint`,
 * and do not implement it.
 */
export interface Checkpoint {
  /** An absolute path or a URL. Threads and other machines write their counts files below it. */
  readonly location: string;
  /** @internal The longest list saved under this identity. Damaged files go to `warn`. */
  loadMerges(
    identity: MergesIdentity,
    warn: (message: string) => void,
  ): Promise<SavedMerges | undefined>;
  /** @internal Saves a list, and removes those that it supersedes. */
  saveMerges(identity: MergesIdentity, merges: SavedMerges): Promise<void>;
}
