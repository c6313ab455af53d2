import { type LearnOptions, PairmillError, type WordOptions } from "@pairmill/core";
import { formatCount, type TrainSettings, trainSettings } from "@pairmill/core/internal";
import { adoptSettings, checkOverlaps, checkSettings } from "../counts/agreement.ts";
import { type Counted, sumCounted } from "../counts/counted.ts";
import { type GivenCounts, loadGiven, openGiven } from "../counts/given-counts.ts";
import { emptyCoverage, sumTotals } from "../counts/info.ts";
import { checkShares } from "../counts/shares.ts";
import { END, type Plan } from "../plan/plan.ts";
import { planCorpus } from "../plan/plan-corpus.ts";
import { type ReadOptions, readSettings } from "../read/options.ts";
import { holdsOneShare } from "../run/cluster.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { Run } from "../run/run.ts";
import { type ChooseOptions, stepsOf } from "../steps/options.ts";
import { resolveLocation, showLocation } from "../storage/location.ts";
import { countPlan } from "./count-plan.ts";

/** A run's inputs, found and checked, and the settings that follow from them and its options. */
export interface Inputs {
  settings: TrainSettings;
  job: Job;
  /** The text to count. */
  plan: Plan;
  given: GivenCounts;
  /** Folders and globs as they were named, which stay the same while their files come and go. */
  named: string[];
}

/** Does every check that can be done before the long work. */
export async function openInputs(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions & WordOptions & LearnOptions,
  run: Run,
): Promise<Inputs> {
  if (!Array.isArray(inputs)) {
    throw new PairmillError("INVALID_OPTION", "the inputs must be a list", {
      hint: 'write ["corpus.txt"]',
    });
  }
  trainSettings(options);
  const reading = readSettings(options);
  const steps = stepsOf(options);
  const all = await planCorpus(inputs, reading, run);
  for (const note of all.notes) run.say("note", note);

  const given = await openGiven(all.files.filter((file) => file.format === "counts"));
  const settings = trainSettings(adoptSettings(given.binary, options));
  const uncut = checkSettings(given.binary, settings.words);
  if (uncut.length > 0) {
    const tokens = uncut.map((special) => JSON.stringify(special)).join(", ");
    run.say(
      "warning",
      `the counts were made without cutting ${tokens} out of the text`,
      "if the text holds them, count it again with these special tokens",
    );
  }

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
  return {
    settings,
    job: { reading, steps, words: settings.words },
    plan: { ...all, files, shards },
    given,
    named: inputs.map(resolveLocation),
  };
}

/** The count phase: the counts of the text, and those that were given. */
export async function countInputs({ job, plan, given, named }: Inputs, run: Run): Promise<Counted> {
  const finish = run.begin("count");
  const parts = [await loadGiven(given, run)];
  if (job.steps)
    await (await import("../steps/check-choice.ts")).checkChoice(job, plan, {
      signal: run.signal,
      warn: (message, hint) => run.say("warning", message, hint),
    });
  if (plan.files.length > 0)
    parts.push(await (run.cluster?.count(job, plan, run) ?? countPlan(job, plan, run)));
  const counted = sumCounted(parts);
  const totals = sumTotals(counted.files);
  if (totals.words === 0 && !holdsOneShare(run.cluster))
    throw noWords(plan, totals.bytes, totals.skippedDocuments);
  Object.assign(run.found, totals, { bytesReused: counted.bytesReused });
  finish();
  return { ...counted, family: keyOf([job, named]) };
}

function noWords({ files }: Plan, bytes: number, skipped: number): PairmillError {
  const subject =
    files.length === 1 ? `${showLocation(files[0].location)} gave` : "the inputs gave";
  const why = skipped > 0 ? `: ${formatCount(skipped)} records or lines were skipped` : "";
  return new PairmillError("EMPTY_INPUT", `${subject} no ${bytes > 0 ? "words" : "text"}${why}`, {
    hint:
      bytes > 0
        ? "give some text that is more than special tokens and space"
        : "check the input, and the flags that say how to read it",
  });
}
