import { PairmillError, type Tokenizer } from "@pairmill/core";
import { formatBytes } from "@pairmill/core/internal";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { type Plan, planBytes } from "../../corpus/plan/plan.ts";
import { heldSide } from "../../corpus/steps/options.ts";
import { usageOf } from "../encode/usage.ts";
import type { LocalRun } from "../run/run.ts";

/** One machine measures what a whole cluster may have counted, so it reads about this much. */
const MAX_STORED_BYTES = 4 * 1024 ** 3;

/** Puts into the summary how well a tokenizer compresses what its training held out. */
export async function measureHoldout(
  tokenizer: Tokenizer,
  { job, plan }: Corpus,
  run: LocalRun,
): Promise<void> {
  const { reporter } = run;
  const unmeasured = (why: string, hint?: string): void =>
    reporter.say("warning", `the held-out documents were not measured: ${why}`, hint);
  if (plan.files.some(isPipe)) {
    return unmeasured("a pipe can be read only once", "pipe it into `eval` with this `holdout`");
  }
  const part = spreadOver(plan);
  if (part.shards.length < plan.shards.length) {
    reporter.say(
      "note",
      `Measuring the held-out documents in ${formatBytes(planBytes(part))} of the corpus`,
    );
  }
  const finish = reporter.begin("holdout");
  try {
    const held = { job: heldSide(job), plan: part };
    const { tokens, totals } = await usageOf(tokenizer, held, { phase: "holdout" }, run);
    const { documents, bytes } = totals;
    if (tokens > 0)
      reporter.stats.holdout = { documents, bytes, tokens, bytesPerToken: bytes / tokens };
    else unmeasured("there are none", "raise `holdout`, or divide the text with `documents`");
  } catch (error) {
    // The tokenizer may have taken hours, and is good without this figure.
    if (!(error instanceof PairmillError) || run.signal?.aborted) throw error;
    unmeasured(error.message, error.hint);
  }
  finish();
}

function spreadOver(plan: Plan): Plan {
  const stride = Math.max(1, Math.ceil(planBytes(plan) / MAX_STORED_BYTES));
  return { ...plan, shards: plan.shards.filter((_, index) => index % stride === 0) };
}
