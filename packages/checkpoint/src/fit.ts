import type { ExtendOptions, LearnOptions, LikeOptions, WordOptions } from "@pairmill/core";
import { type LearnSettings, type TrainSettings, trainSettings } from "@pairmill/core/internal";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import {
  JobCounts,
  jobOf,
  keyOf,
  storedSettings,
  wordDifferences,
} from "@pairmill/stream/internal";
import type { MergesStore } from "./merges-store.ts";

/** The settings of a run, as `trainCorpus` takes them. */
export type CheckpointFitOptions = ReadOptions &
  ChooseOptions &
  WordOptions &
  LearnOptions &
  ExtendOptions &
  LikeOptions;

/** Whether a checkpoint matches some settings. It does not say whether the inputs have changed. */
export interface CheckpointFit {
  /** Whether it holds counts or merges that were made with them. */
  fits: boolean;
  /** Whether it holds such counts. */
  counts: boolean;
  /** Whether it holds such merges. */
  merges: boolean;
  /** Why the counts or the merges do not fit, such as ``counted with `pattern` "gpt2", not "o200k"``. */
  reasons: string[];
}

export async function fitOf(
  checkpoint: string,
  store: MergesStore,
  options: CheckpointFitOptions,
): Promise<CheckpointFit> {
  const wanted = storedSettings(trainSettings(options));
  const wantedKey = keyOf(jobOf(options, wanted.words));
  const counts = await JobCounts.summarize(checkpoint, { verify: false });
  const ofCounts = counts.jobs.map(({ key, words }) => {
    if (key === wantedKey) return [];
    const differences = words ? wordDifferences(words, wanted.words) : [];
    return differences.length > 0
      ? differences
      : ["other options for reading or choosing, such as `documents`"];
  });
  const merges = await store.readAll();
  const ofMerges = merges.files.map(({ settings }) => mergesDifferences(settings, wanted));
  const whyNotCounts = closest(ofCounts, "counted", "no counts are saved");
  const whyNotMerges = closest(ofMerges, "learned", "no merges are saved");
  // Merges are learned from counts, so they are of no use to a run that must count differently.
  const mergesFit = !whyNotMerges && (!whyNotCounts || ofCounts.length === 0);
  const problems = [...counts.problems, ...merges.problems].map(({ message }) => message);
  return {
    fits: !whyNotCounts || mergesFit,
    counts: !whyNotCounts,
    merges: mergesFit,
    reasons: [whyNotCounts, whyNotMerges, ...problems].filter((reason) => reason !== undefined),
  };
}

/** Without superwords the vocabulary size makes no difference, since a shorter list of merges is a prefix. */
export function mergesDifferences(had: TrainSettings, wanted: TrainSettings): string[] {
  const names = Object.keys({ ...had.learning, ...wanted.learning }) as (keyof LearnSettings)[];
  const learning = names.flatMap((name) => {
    const [was, is] = [had, wanted].map(({ learning: { [name]: value } }) =>
      value && typeof value === "object" ? JSON.stringify(value) : (value ?? "none"),
    );
    const isIgnored = name === "baseSize" || (name === "vocabSize" && !had.learning.superwords);
    return isIgnored || was === is ? [] : `\`${name}\` ${was}, not ${is}`;
  });
  return [...wordDifferences(had.words, wanted.words), ...learning];
}

/** How the most similar saved file differs, or undefined if one matches. */
function closest(differences: string[][], verb: string, ifNone: string): string | undefined {
  if (differences.length === 0) return ifNone;
  const fewest = differences.reduce((a, b) => (b.length < a.length ? b : a));
  return fewest.length === 0 ? undefined : `${verb} with ${fewest.join("; ")}`;
}
