import { PairmillError, type Tokenizer } from "@pairmill/core";
import {
  compressionOn,
  formatCount,
  type LearnState,
  learn,
  startSize,
  type TrainSettings,
  tokenizerFromLearned,
} from "@pairmill/core/internal";
import { type Counted, openSum } from "../counts/counted.ts";
import { type MergesIdentity, type SavedMerges, storedSettings } from "../run/checkpoint.ts";
import { keyOf } from "../run/job.ts";
import type { Run } from "../run/run.ts";
import { planLearning, withFateOfCounts } from "./learning-budget.ts";
import { withLanes } from "./lend-threads.ts";

/** Learns a tokenizer from counts, going on from what the checkpoint has learned from them. */
export async function learnCounted(
  counted: Counted,
  settings: TrainSettings,
  run: Run,
): Promise<Tokenizer> {
  if (run.cluster?.keepsShare) {
    throw new PairmillError(
      "INVALID_OPTION",
      "a tokenizer cannot be learned from one rank's share",
      {
        hint: "count each share into a file and train on them all, or use rankCluster",
      },
    );
  }
  const { words, roles, learning } = settings;
  const identity = identityOf(counted, settings);
  const saved =
    identity &&
    (await run.checkpoint?.loadMerges(identity, (message) => run.say("warning", message)));
  const wanted = ({ chars }: SavedMerges): number =>
    learning.vocabSize - startSize(settings, chars);

  let result: SavedMerges;
  if (
    saved &&
    wanted(saved) >= 0 &&
    (saved.isExhausted || saved.merges.length >= 2 * wanted(saved))
  ) {
    result = { ...saved, merges: saved.merges.slice(0, 2 * wanted(saved)) };
    const merges = result.merges.length / 2;
    Object.assign(run.found, { distinctWords: saved.distinctWords, merges, mergesReused: merges });
    run.begin("learn")();
  } else {
    run.found.mergesReused = (saved?.merges.length ?? 0) / 2;
    result = await learnAndSave(counted, settings, identity, saved?.merges ?? [], run);
  }

  const tokenizer = tokenizerFromLearned(
    {
      words,
      roles,
      chars: result.chars,
      merges: result.merges,
    },
    settings.base,
  );
  if (settings.base) {
    const finish = run.begin("measure");
    const { counts } = await openSum(counted, "measure", run);
    run.found.compression = await compressionOn(counts, settings.base, tokenizer, run.signal);
    finish();
  }
  if (tokenizer.vocabSize < learning.vocabSize) {
    run.say(
      "warning",
      `the vocabulary has ${formatCount(tokenizer.vocabSize)} tokens, not ${formatCount(learning.vocabSize)}: no more pairs occur often enough`,
      waysToMoreMerges(learning),
    );
  }
  return tokenizer;
}

function waysToMoreMerges({ minWordCount, minFrequency }: TrainSettings["learning"]): string {
  if (minWordCount > 1) return "add text, or lower --min-word-count";
  return minFrequency > 1 ? "add text, or pass --min-frequency 1" : "add text";
}

export function identityOf(
  { key, family }: Counted,
  given: TrainSettings,
): MergesIdentity | undefined {
  if (key === null) return undefined;
  const settings = storedSettings(given);
  const shaping = { words: settings.words, learning: { ...settings.learning, vocabSize: null } };
  return { key: keyOf([key, shaping]), family: keyOf([family, shaping]), settings };
}

async function learnAndSave(
  counted: Counted,
  settings: TrainSettings,
  identity: MergesIdentity | undefined,
  resume: number[],
  run: Run,
): Promise<SavedMerges> {
  const { vocabSize } = settings.learning;
  let state: LearnState | undefined;
  let savedLength = resume.length;
  let savedMs = performance.now();
  async function save(isExhausted: boolean): Promise<void> {
    if (!identity || !state || (state.merges.length <= savedLength && !isExhausted)) return;
    const { chars, merges, distinctWords } = state;
    await run.checkpoint?.saveMerges(identity, {
      chars,
      merges: [...merges],
      distinctWords,
      isExhausted,
    });
    savedLength = merges.length;
    savedMs = performance.now();
  }

  let finishPhase = run.begin("load");
  const { counts, bytes } = await openSum(counted, "load", run);
  const { threads, budget } = planLearning(counted, bytes, settings, run);
  try {
    state = await withLanes(threads - 1, run.trace, (remotes) =>
      learn(counts, settings, {
        resume,
        remotes,
        signal: run.signal,
        budget,
        async onMerges(now) {
          run.found.distinctWords = now.distinctWords;
          run.found.merges = now.merges.length / 2;
          if (!state) {
            finishPhase();
            finishPhase = run.begin("learn");
          }
          state = now;
          run.progress("learn", run.found.merges, run.found.merges + vocabSize - now.vocabSize);
          if (performance.now() - savedMs >= run.checkpointMs) await save(false);
        },
      }),
    );
  } catch (error) {
    if (run.signal?.aborted) await save(false);
    throw withFateOfCounts(error, counted, run);
  }
  const isExhausted = state.vocabSize < vocabSize;
  await save(isExhausted);
  finishPhase();
  return { ...state, isExhausted };
}
