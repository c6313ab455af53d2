import { PairmillError, type Tokenizer } from "@pairmill/core";
import { formatBytes, modelOf } from "@pairmill/core/internal";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { type Plan, planBytes } from "../../corpus/plan/plan.ts";
import { heldSide } from "../../corpus/steps/options.ts";
import { encodeCorpus } from "../encode/encode-corpus.ts";
import type { HoldoutCompression } from "../run/events.ts";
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
    const holdout = await compressionOf(tokenizer, { job: heldSide(job), plan: part }, run);
    if (holdout.tokens > 0) reporter.stats.holdout = holdout;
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

async function compressionOf(
  tokenizer: Tokenizer,
  corpus: Corpus,
  run: LocalRun,
): Promise<HoldoutCompression> {
  const model = modelOf(tokenizer);
  const encoding = {
    model,
    allowSpecial: false,
    dtype: "uint32",
    bosId: null,
    eosId: null,
    keepsText: false,
  } as const;
  const total = planBytes(corpus.plan);
  let [documents, bytes, tokens, done] = [0, 0, 0, 0];
  for await (const part of encodeCorpus(corpus, encoding, run)) {
    documents += part.totals.documents;
    bytes += part.totals.bytes;
    tokens += part.idCount;
    done += part.storedBytes;
    run.reporter.progress("holdout", done, total);
  }
  return { documents, bytes, tokens, bytesPerToken: bytes / tokens };
}
