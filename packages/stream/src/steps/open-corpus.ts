import { PairmillError } from "@pairmill/core";
import type { Plan } from "../plan/plan.ts";
import { planCorpus } from "../plan/plan-corpus.ts";
import { type ReadOptions, readSettings } from "../read/options.ts";
import { listOf } from "../run/list-of.ts";
import type { Run } from "../run/run.ts";
import { showLocation } from "../storage/location.ts";
import { type ChooseOptions, stepsOf } from "./options.ts";
import type { DocumentJob } from "./read-job.ts";

/** Documents that are ready to be read. */
export interface Corpus {
  job: DocumentJob;
  plan: Plan;
}

/** Finds and checks inputs that must be text. */
export async function openCorpus(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions,
  run: Pick<Run, "signal" | "say"> & Partial<Pick<Run, "shardSize" | "exclude">>,
): Promise<Corpus> {
  const job = { reading: readSettings(options), steps: stepsOf(options) };
  const plan = await planCorpus(listOf(inputs), job.reading, run);
  for (const note of plan.notes) run.say("note", note);
  const counts = plan.files.find(({ format }) => format === "counts");
  if (counts) {
    throw new PairmillError(
      "INVALID_OPTION",
      `${showLocation(counts.location)} holds word counts, not text`,
      { hint: "give the corpus that was counted" },
    );
  }
  if (job.steps) await (await import("./check-choice.ts")).checkChoice(job, plan, run);
  return { job, plan };
}
