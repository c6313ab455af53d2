import type { Tokenizer } from "@pairmill/core";
import {
  checkOptions,
  checkSize,
  essentialIds,
  formatCount,
  modelOf,
  pruneModel,
  tokenizerOf,
} from "@pairmill/core/internal";
import { isPipe } from "../../corpus/files/input-file.ts";
import { type Corpus, openCorpus } from "../../corpus/open-corpus.ts";
import { encodePhase, encodingSummary, usageOf } from "../encode/usage.ts";
import type { RunSummary } from "../run/events.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";
import { withRun } from "../with-run.ts";
import { PRUNE_OPTIONS, type PruneOptions } from "./options.ts";

/** What {@link prune} made. */
export interface PruneResult {
  tokenizer: Tokenizer;
  /** For each new id, the old one: the rows to keep of a model's embeddings. */
  oldIds: number[];
  /** Its `compression` is that of the corpus, before and after. A pipe has none. */
  summary: Pick<
    RunSummary,
    | "documents"
    | "bytes"
    | `${"skipped" | "filtered" | "mended"}Documents`
    | "compression"
    | "warnings"
    | "seconds"
    | "phases"
    | "peakMemoryBytes"
  >;
}

/**
 * Shrinks a tokenizer to the tokens that a corpus needs most. The alphabet, the added tokens and all
 * settings stay, and the ids close up in their order.
 *
 * @example
 * ```ts
 * const { tokenizer, oldIds } = await prune(llama, ["german"], { vocabSize: 16000 });
 * await saveTokenizer(tokenizer, "small", { oldIds });
 * ```
 */
export function prune(
  tokenizer: Tokenizer,
  inputs: readonly string[],
  options: PruneOptions,
): Promise<PruneResult> {
  return withRun(options ?? {}, async (run) => {
    checkSize(modelOf(tokenizer), checkOptions(PRUNE_OPTIONS, options ?? {}).vocabSize);
    const corpus = await openCorpus(inputs, options, readContextOf(run));
    return pruneOpened(tokenizer, corpus, options, run);
  });
}

export async function pruneOpened(
  whole: Tokenizer,
  corpus: Corpus,
  { vocabSize, allowSpecial }: Pick<PruneOptions, "vocabSize" | "allowSpecial">,
  run: LocalRun,
): Promise<PruneResult> {
  const { reporter } = run;
  const model = modelOf(whole);
  checkSize(model, vocabSize);
  const essential = essentialIds(model).size;
  if (2 * essential > vocabSize) {
    reporter.say(
      "warning",
      `the alphabet and the added tokens always stay, and take ${formatCount(essential)} of the ${formatCount(vocabSize)} ids`,
      "a larger `vocabSize` leaves more for the merges, on which compression depends",
    );
  }
  const { uses, tokens, totals } = await encodePhase(whole, corpus, { allowSpecial }, run);
  const { pruned, oldIds, spare } = pruneModel(model, uses, vocabSize);
  const tokenizer = tokenizerOf(pruned);
  if (spare > 0) {
    reporter.say(
      "note",
      `This text needs only ${formatCount(vocabSize - spare)} tokens; the other ${formatCount(spare)} are the earliest of the rest`,
    );
  }
  if (!corpus.plan.files.some(isPipe)) {
    const finish = reporter.begin("measure");
    const after = await usageOf(tokenizer, corpus, { allowSpecial, phase: "measure" }, run);
    reporter.stats.compression = {
      bytesPerTokenBefore: totals.bytes / tokens,
      bytesPerTokenAfter: totals.bytes / after.tokens,
    };
    finish();
  }
  const { bytesReused, ...summary } = encodingSummary(run);
  return { tokenizer, oldIds, summary };
}
