import { PairmillError } from "@pairmill/core";
import type { Plan } from "../plan/plan.ts";
import { planCorpus } from "../plan/plan-corpus.ts";
import { type ReadOptions, readSettings } from "../read/options.ts";
import type { Run } from "../run/run.ts";
import { type ChooseOptions, stepsOf } from "../steps/options.ts";
import type { DocumentJob } from "../steps/read-job.ts";
import { showLocation } from "../storage/location.ts";

/** Documents that are ready to be read. */
export interface Corpus {
  job: DocumentJob;
  plan: Plan;
}

/** Finds and checks text that is to be encoded. */
export async function openCorpus(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions,
  run: Run,
): Promise<Corpus> {
  if (!Array.isArray(inputs)) {
    throw new PairmillError("INVALID_OPTION", "the inputs must be a list", {
      hint: 'write ["corpus.txt"]',
    });
  }
  const job = { reading: readSettings(options), steps: stepsOf(options) };
  const plan = await planCorpus(inputs, job.reading, run);
  for (const note of plan.notes) run.say("note", note);
  const counts = plan.files.find(({ format }) => format === "counts");
  if (counts) {
    throw new PairmillError(
      "INVALID_OPTION",
      `${showLocation(counts.location)} holds word counts, not text`,
      { hint: "give the corpus that was counted" },
    );
  }
  if (job.steps) {
    await (await import("../steps/check-choice.ts")).checkChoice(job, plan, {
      signal: run.signal,
      warn: (message, hint) => run.say("warning", message, hint),
    });
  }
  return { job, plan };
}
