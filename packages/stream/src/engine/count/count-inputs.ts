import type { ExtendOptions, LearnOptions, WordOptions } from "@pairmill/core";
import { type TrainSettings, trainSettings, type WordSettings } from "@pairmill/core/internal";
import {
  type ReadOptions,
  type ReadSettings,
  readSettings,
} from "../../corpus/documents/options.ts";
import { END } from "../../corpus/files/ranges.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import { planCorpus } from "../../corpus/plan/plan-corpus.ts";
import { type ChooseOptions, stepsOf } from "../../corpus/steps/options.ts";
import { resolveLocation } from "../../storage/location.ts";
import { adoptSettings, checkOverlaps, checkSettings } from "../counts/agreement.ts";
import { type Counted, sumCounted, totalsOf } from "../counts/counted.ts";
import { type GivenCounts, loadGiven, openGiven } from "../counts/given-counts.ts";
import { type CountsFile, emptyCoverage } from "../counts/info.ts";
import { jobFolder, listCounts } from "../counts/locations.ts";
import { checkShares } from "../counts/shares.ts";
import { holdsOneShare } from "../run/cluster.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { Run } from "../run/run.ts";
import { checkNotEmpty } from "./check-not-empty.ts";
import { countPlan } from "./count-plan.ts";

/** The files of some inputs, found and checked. */
export interface OpenSource {
  /** The text to count. */
  plan: Plan;
  given: GivenCounts;
  /** Folders and globs as they were named, which stay the same while their files come and go. */
  named: string[];
}

/** A source, and the settings that follow from it and the options of a `train`. */
export interface Inputs extends OpenSource {
  settings: TrainSettings;
  job: Job;
}

/** Does every check of a `train` that can be done before the long work. */
export async function openInputs(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions & WordOptions & LearnOptions & ExtendOptions,
  run: Run,
): Promise<Inputs> {
  trainSettings(options);
  const [reading, steps] = [readSettings(options), stepsOf(options)];
  const source = await openSource(inputs, reading, run);
  const settings = trainSettings(adoptSettings(source.given.binary, options));
  checkGiven(source, settings.words, run);
  return { ...source, settings, job: { reading, steps, words: settings.words } };
}

export async function openSource(
  inputs: readonly string[],
  reading: ReadSettings,
  run: Run,
): Promise<OpenSource> {
  const all = await planCorpus(inputs, reading, run);
  for (const note of all.notes) run.say("note", note);
  const given = await openGiven(all.files.filter((file) => file.format === "counts"));
  const files = all.files.filter((file) => file.format !== "counts");
  const indexes = new Map(files.map((file, index) => [file, index]));
  const shards = all.shards.map((shard) => ({
    ...shard,
    file: indexes.get(all.files[shard.file]) ?? -1,
  }));
  const sizes = new Set(given.binary.flatMap(({ covers }) => covers.map((cover) => cover.size)));
  const suspects = [];
  for (const file of files.filter(({ size }) => sizes.has(size))) {
    suspects.push({
      location: file.location,
      covers: [{ ...(await emptyCoverage(file)), ranges: [[0, END] as [number, number]] }],
    });
  }
  checkShares(given.binary, run);
  checkOverlaps([...given.binary, ...suspects]);
  return { plan: { ...all, files, shards }, given, named: inputs.map(resolveLocation) };
}

/** Refuses word settings that the source's counts files were not made with. */
export function checkGiven({ given }: OpenSource, words: WordSettings, run: Run): void {
  const uncut = checkSettings(given.binary, words);
  if (uncut.length === 0) return;
  const tokens = uncut.map((special) => JSON.stringify(special)).join(", ");
  run.say(
    "warning",
    `the counts were made without cutting ${tokens} out of the text`,
    "if the text holds them, count it again with these special tokens",
  );
}

/** The count phase: the counts of the text, and those that were given. */
export async function countInputs(
  { plan, given, named }: OpenSource,
  job: Job,
  run: Run,
): Promise<Counted> {
  const finish = run.begin("count");
  const parts = [await loadGiven(given, run)];
  if (plan.files.length > 0) {
    if (job.steps) await checkFirstRun(job, plan, run);
    const text = await (run.cluster?.count(job, plan, run) ?? countPlan(job, plan, run));
    parts.push({ ...text, files: portable(text.files, job, plan) });
  }
  const counted = sumCounted(parts);
  if (!holdsOneShare(run.cluster)) await checkNotEmpty(counted, job, plan, run);
  Object.assign(run.found, totalsOf(counted));
  finish();
  return { ...counted, family: keyOf([job, named]) };
}

/** The check reads a little text, which a run that has all its counts saved must not. */
async function checkFirstRun(job: Job, plan: Plan, run: Run): Promise<void> {
  const saved = run.checkpoint ? await listCounts(jobFolder(run.checkpoint.location, job)) : [];
  if (saved.length > 0) return;
  const { checkChoice } = await import("../../corpus/steps/check-choice.ts");
  await checkChoice(job, plan, run);
}

/** Says nothing of this machine, so that a file written from these has the same bytes on any. */
function portable(files: CountsFile[], { steps }: Job, plan: Plan): CountsFile[] {
  const corpus = keyOf(plan.files.map((file) => [file.path, file.size]));
  const paths = new Map(plan.files.map((file) => [file.location, file.path]));
  // A module is known by its hash, wherever it lies.
  const chosen = steps && { steps: keyOf(steps.map((step) => ({ ...step, url: null }))) };
  return files.map((file) => ({
    ...file,
    covers: file.covers.map(({ location, version: _, ...cover }) => ({
      ...cover,
      path: paths.get(location ?? "") ?? cover.path,
      corpus,
      ...chosen,
    })),
  }));
}
