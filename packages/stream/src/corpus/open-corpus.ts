import { PairmillError } from "@pairmill/core";
import { showLocation } from "../storage/location.ts";
import type { ReadContext } from "./documents/context.ts";
import { type ReadOptions, readSettings } from "./documents/options.ts";
import { listOf } from "./files/list-of.ts";
import type { Plan } from "./plan/plan.ts";
import { planCorpus } from "./plan/plan-corpus.ts";
import { type ChooseOptions, stepsOf } from "./steps/options.ts";
import type { DocumentJob } from "./steps/read-job.ts";
import type { Side } from "./steps/step.ts";

/** Documents that are ready to be read. */
export interface Corpus {
  job: DocumentJob;
  plan: Plan;
}

/** Finds and checks inputs that must be text. */
export async function openCorpus(
  inputs: readonly string[],
  options: ReadOptions & ChooseOptions,
  context: ReadContext,
  side: Side = "train",
): Promise<Corpus> {
  const job = { reading: readSettings(options), steps: stepsOf(options, side) };
  const plan = await planCorpus(listOf(inputs), job.reading, context);
  for (const { type, message, hint } of plan.notes) context.say?.(type, message, hint);
  const counts = plan.files.find(({ format }) => format === "counts");
  if (counts) {
    throw new PairmillError(
      "INVALID_OPTION",
      `${showLocation(counts.location)} holds word counts, not text`,
      { hint: "give the corpus that was counted" },
    );
  }
  if (job.steps) await (await import("./steps/check-choice.ts")).checkChoice(job, plan, context);
  return { job, plan };
}
