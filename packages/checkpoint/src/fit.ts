import type { ExtendOptions, LearnOptions, WordOptions } from "@pairmill/core";
import { type LearnSettings, type TrainSettings, trainSettings } from "@pairmill/core/internal";
import type { ChooseOptions, ReadOptions } from "@pairmill/stream";
import {
  folderOf,
  jobFolder,
  joinLocation,
  listCounts,
  openCounts,
  readSettings,
  stepsOf,
  storedSettings,
  wordDifferences,
} from "@pairmill/stream/internal";
import { readAllMerges } from "./merges-store.ts";
import { readEach } from "./read-each.ts";

/** The settings of a run, as `trainCorpus` takes them. */
export type CheckpointFitOptions = ReadOptions &
  ChooseOptions &
  WordOptions &
  LearnOptions &
  ExtendOptions;

/** Whether a checkpoint suits some settings. Whether the inputs are the same, only a run finds out. */
export interface CheckpointFit {
  /** Whether it holds counts or merges that were made with them. */
  fits: boolean;
  /** Whether it holds such counts. */
  counts: boolean;
  /** Whether it holds such merges. */
  merges: boolean;
  /** Why the counts or the merges do not fit, such as `counted with --pattern "gpt2", not "o200k"`. */
  reasons: string[];
}

export async function fitOf(
  checkpoint: string,
  options: CheckpointFitOptions,
): Promise<CheckpointFit> {
  const wanted = storedSettings(trainSettings(options));
  const ownFolder = jobFolder(checkpoint, {
    reading: readSettings(options),
    steps: stepsOf(options),
    words: wanted.words,
  });
  const counts = await readEach(await listCounts(joinLocation(checkpoint, "counts")), openCounts);
  const ofCounts = counts.whole.map(({ location, words }) => {
    if (folderOf(location) === ownFolder) return [];
    const differences = words ? wordDifferences(words, wanted.words) : [];
    return differences.length > 0
      ? differences
      : ["other options for reading or choosing, such as --documents"];
  });
  const merges = await readAllMerges(checkpoint);
  const ofMerges = merges.whole.map(({ settings }) => mergesDifferences(settings, wanted));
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

/** The vocabulary size makes no difference, since a shorter list of merges begins a longer one. */
export function mergesDifferences(had: TrainSettings, wanted: TrainSettings): string[] {
  const names = Object.keys({ ...had.learning, ...wanted.learning }) as (keyof LearnSettings)[];
  const learning = names
    .filter(
      (name) =>
        name !== "vocabSize" && name !== "baseSize" && had.learning[name] !== wanted.learning[name],
    )
    .map((name) => {
      const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
      return `${flag} ${had.learning[name] ?? "none"}, not ${wanted.learning[name] ?? "none"}`;
    });
  return [...wordDifferences(had.words, wanted.words), ...learning];
}

/** How the closest of the saved files differs; undefined if one does not. */
function closest(differences: string[][], verb: string, ifNone: string): string | undefined {
  if (differences.length === 0) return ifNone;
  const fewest = differences.reduce((a, b) => (b.length < a.length ? b : a));
  return fewest.length === 0 ? undefined : `${verb} with ${fewest.join("; ")}`;
}
