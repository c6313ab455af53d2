import { PairmillError, type Tokenizer } from "@pairmill/core";
import { modelOf, type Usage } from "@pairmill/core/internal";
import { noTotals, sumTotals, type TextTotals } from "../../corpus/documents/totals.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { planBytes } from "../../corpus/plan/plan.ts";
import type { Phase, RunSummary } from "../run/events.ts";
import type { LocalRun } from "../run/run.ts";
import { encodeCorpus } from "./encode-corpus.ts";

export interface CorpusUsage extends Usage {
  tokens: number;
  totals: TextTotals;
}

/** Encodes a corpus, and counts each id's uses and documents. Progress is shown under `phase`. */
export async function usageOf(
  tokenizer: Tokenizer,
  corpus: Corpus,
  { allowSpecial = false, phase }: { allowSpecial?: boolean; phase?: Phase },
  run: LocalRun,
): Promise<CorpusUsage> {
  const model = modelOf(tokenizer);
  const encoding = {
    model,
    allowSpecial,
    dtype: "uint32",
    bosId: null,
    eosId: null,
  } as const;
  const totalBytes = corpus.plan.files.some(isPipe) ? null : planBytes(corpus.plan);
  const tally = new UsageTally(tokenizer.vocabSize);
  let [totals, tokens, doneBytes] = [noTotals(), 0, 0];
  for await (const part of encodeCorpus(corpus, encoding, run)) {
    tally.add(part.ids, part.ends);
    totals = sumTotals([{ totals }, part]);
    tokens += part.idCount;
    doneBytes += part.storedBytes;
    if (phase) run.reporter.progress(phase, doneBytes, totalBytes);
  }
  return { uses: tally.uses, documents: tally.documents, tokens, totals };
}

/** The same as a run's `encode` phase, which refuses a corpus of which nothing is left. */
export async function encodePhase(
  tokenizer: Tokenizer,
  corpus: Corpus,
  { allowSpecial }: { allowSpecial?: boolean },
  run: LocalRun,
): Promise<CorpusUsage> {
  const finish = run.reporter.begin("encode");
  const usage = await usageOf(tokenizer, corpus, { allowSpecial, phase: "encode" }, run);
  if (usage.tokens === 0) throw noTokens("the corpus");
  run.reporter.addTotals(usage.totals);
  finish();
  return usage;
}

type CountsMember = "words" | "cutWords" | "distinctWords" | "merges" | "mergesReused";

/** A run's summary, without the members that only counting and learning fill in. */
export function encodingSummary({
  reporter,
}: LocalRun): Omit<RunSummary, CountsMember | "holdout"> {
  const { words, cutWords, distinctWords, merges, mergesReused, ...summary } = reporter.summary();
  return summary;
}

export function noTokens(corpus: string): PairmillError {
  return emptyCorpus(`${corpus} gave no tokens`);
}

export function emptyCorpus(problem: string): PairmillError {
  return new PairmillError("EMPTY_INPUT", problem, {
    hint: "check the input, and the options that say how to read it and what to keep",
  });
}

class UsageTally implements Usage {
  readonly uses: Float64Array;
  readonly documents: Float64Array;
  /** For each id, the last document that had it. They are numbered from 1. */
  readonly #lastSeenIn: Float64Array;
  #document = 1;

  constructor(vocabSize: number) {
    this.uses = new Float64Array(vocabSize);
    this.documents = new Float64Array(vocabSize);
    this.#lastSeenIn = new Float64Array(vocabSize);
  }

  /** The ids after the last of `ends` are of a document that goes on in the next call. */
  add(ids: ArrayLike<number>, ends: Uint32Array): void {
    const [{ uses, documents }, lastSeenIn] = [this, this.#lastSeenIn];
    for (let i = 0, at = 0; i <= ends.length; i++) {
      const document = this.#document + i;
      for (const end = i < ends.length ? ends[i] : ids.length; at < end; at++) {
        const id = ids[at];
        uses[id]++;
        documents[id] += Number(lastSeenIn[id] !== document);
        lastSeenIn[id] = document;
      }
    }
    this.#document += ends.length;
  }
}
