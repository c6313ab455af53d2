import {
  checkTrainingOptions,
  invalidOption,
  splitNotices,
  type TrainingOptions,
  type TrainSettings,
  templateWarnings,
  trainSettings,
  type WordSettings,
} from "@pairmill/core/internal";
import type { ReadOptions, ReadSettings } from "../../corpus/documents/options.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import { END } from "../../corpus/files/ranges.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import { planCorpus } from "../../corpus/plan/plan-corpus.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import { adoptSettings, checkOverlaps, checkSettings } from "../counts/agreement.ts";
import { type GivenCounts, openGiven } from "../counts/given-counts.ts";
import { type Coverage, emptyCoverage } from "../counts/info.ts";
import { checkShares } from "../counts/shares.ts";
import { type Job, jobOf } from "../run/job.ts";
import { readContextOf } from "../run/run.ts";
import type { ClusterRun } from "./cluster.ts";

/** The files of some inputs, found and checked: text to count, and counts files to add. */
export interface PlannedInputs {
  /** The text to count. */
  plan: Plan;
  given: GivenCounts;
  /** Folders and globs as they were named, which stay the same while their files come and go. */
  named: string[];
}

/** Planned inputs, and the settings that follow from them and the options. */
export interface TrainingPlan extends PlannedInputs {
  settings: TrainSettings;
  job: Job;
}

/** The plan phase of training and counting: every check that can come before the long work. */
export async function planTraining(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions & TrainingOptions,
  run: ClusterRun,
): Promise<TrainingPlan> {
  const job = jobOf(options, checkTrainingOptions(options));
  const source = await planInputs(inputs, job.reading, run);
  const settings = trainSettings(adoptSettings(source.given.binary, options));
  if (settings.learning.superwords) checkRereadable(source);
  checkGiven(source, settings.words, job.steps !== null, run);
  run.reporter.sayAll(templateWarnings(settings));
  run.reporter.sayAll(splitNotices(settings.words));
  return { ...source, settings, job: { ...job, words: settings.words } };
}

export async function planInputs(
  inputs: readonly string[],
  reading: ReadSettings,
  run: ClusterRun,
): Promise<PlannedInputs> {
  const all = await planCorpus(inputs, reading, readContextOf(run));
  run.reporter.sayAll(all.notes);
  const counts = [...all.files.filter(({ format }) => format === "counts")];
  const given = await openGiven(counts);
  const plan = counts.length > 0 ? withoutCounts(all) : all;
  const sizes = new Set(given.binary.flatMap(({ covers }) => [...covers].map(({ size }) => size)));
  const suspects = [];
  for (const file of plan.files.filter(({ size }) => sizes.has(size))) {
    const cover: Coverage = { ...(await emptyCoverage(file)), ranges: [[0, END]] };
    suspects.push({ location: file.location, covers: [cover] });
  }
  checkShares(given.binary, run);
  checkOverlaps([...given.binary, ...suspects]);
  return { plan, given, named: inputs.map(resolveLocation) };
}

function withoutCounts(plan: Plan): Plan {
  const indexes = new Uint32Array(plan.files.length);
  let kept = 0;
  const files = plan.files.filter(({ format }, index) => {
    indexes[index] = format === "counts" ? kept : kept++;
    return format !== "counts";
  });
  const shards = plan.shards.map((shard) => ({ ...shard, file: indexes[shard.file] }));
  return { ...plan, files, shards };
}

/** Refuses what cannot be done to counts files: other word settings, steps, or a rank's share. */
export function checkGiven(
  { given }: PlannedInputs,
  words: WordSettings,
  hasSteps: boolean,
  run: ClusterRun,
): void {
  const [first] = [...given.binary, ...given.tsv];
  if (!first) return;
  const subject = `${showLocation(first.location)} holds counts`;
  if (hasSteps) {
    throw invalidOption(
      `${subject}, not documents to choose from or change`,
      "choose as you count, and then use the counts as they are",
    );
  }
  if (run.cluster?.keepsShare) {
    throw invalidOption(
      `${subject}, which every rank would add again`,
      "give it to `merge` instead",
    );
  }
  const uncut = checkSettings(given.binary, words);
  if (uncut.length === 0) return;
  const tokens = uncut.map((special) => JSON.stringify(special)).join(", ");
  run.reporter.say(
    "warning",
    `the counts were made without cutting ${tokens} out of the text`,
    "if the text holds them, count it again with these special tokens",
  );
}

/** Refuses inputs whose text cannot be read again for superwords. */
export function checkRereadable({ plan, given }: PlannedInputs): void {
  const [counts] = [...given.binary, ...given.tsv];
  if (counts) {
    throw invalidOption(
      `\`superwords\` are learned from text, and ${showLocation(counts.location)} holds only the counts of its words`,
      "train on the corpus itself; with the checkpoint of `pairmill count`, its words are not counted again",
    );
  }
  const pipe = plan.files.find(isPipe);
  if (!pipe) return;
  throw invalidOption(
    `\`superwords\` reads the text several times, and ${showLocation(pipe.location)} can be read only once`,
    "save it to a file, and name that",
  );
}

/** A .counts.tsv file does not say what it covers, so it could be added to itself unnoticed. */
export function checkNotAnInput(output: string, { plan, given }: PlannedInputs): void {
  if (![...plan.files, ...given.tsv].some((file) => file.location === output)) return;
  throw invalidOption(
    `${showLocation(output)} is both an input and the output`,
    "give the output another name",
  );
}

/** False if all the inputs are counts that do not record their word settings. */
export function knowsWordSettings({ plan, given }: PlannedInputs): boolean {
  return plan.files.length > 0 || given.binary.some((file) => file.words);
}
