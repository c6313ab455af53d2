import type { Tokenizer } from "@pairmill/core";
import { type LearnState, learn, startSize, type TrainSettings } from "@pairmill/core/internal";
import { type Counted, openSum } from "../counts/counted.ts";
import { type MergesIdentity, type SavedMerges, storedSettings } from "../run/checkpoint.ts";
import { keyOf } from "../run/job.ts";
import type { PassProgress } from "../run/reporter.ts";
import type { ResumableRun } from "../run/run.ts";
import { planLearning, withCountsNote } from "./learning-budget.ts";
import { diskStore } from "./passes/disk-store.ts";
import { withRemoteThreads } from "./remote-threads.ts";
import { tokenizerOfMerges } from "./tokenizer-of-merges.ts";

/** Learns a tokenizer from counts, going on from what the checkpoint has learned from them. */
export async function learnCounted(
  counted: Counted,
  settings: TrainSettings,
  run: ResumableRun,
): Promise<Tokenizer> {
  const { learning } = settings;
  const { stats } = run.reporter;
  const identity = identityOf(counted, settings);
  const saved =
    identity &&
    (await run.checkpoint?.loadMerges(identity, (message) => run.reporter.say("warning", message)));
  const wanted = ({ chars }: SavedMerges): number =>
    learning.vocabSize - startSize(settings, chars);

  const isEnough = saved && (saved.isExhausted || saved.merges.length >= 2 * wanted(saved));
  let result: SavedMerges;
  if (saved && isEnough && wanted(saved) >= 0) {
    result = { ...saved, merges: saved.merges.slice(0, 2 * wanted(saved)) };
    stats.distinctWords = saved.distinctWords;
    stats.merges = stats.mergesReused = result.merges.length / 2;
    run.reporter.begin("learn")();
  } else {
    stats.mergesReused = (saved?.merges.length ?? 0) / 2;
    result = await learnAndSave(counted, settings, identity, saved?.merges ?? [], run);
  }

  return tokenizerOfMerges(result, counted, settings, run);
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
  run: ResumableRun,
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

  const { reporter, resources, signal } = run;
  const { stats } = reporter;
  function showProgress(pass?: PassProgress): void {
    const total = stats.merges + vocabSize - (state?.vocabSize ?? 0);
    reporter.progress("learn", stats.merges, total, pass);
  }

  let finishPhase = reporter.begin("load");
  async function onMerges(now: LearnState): Promise<void> {
    stats.distinctWords = now.distinctWords;
    stats.merges = now.merges.length / 2;
    if (!state) {
      finishPhase();
      finishPhase = reporter.begin("learn");
    }
    state = now;
    showProgress();
    if (performance.now() - savedMs >= run.checkpointMs) await save(false);
  }

  const { counts } = await openSum(counted, "load", run);
  const tokens = { vocabSize, startTokens: startSize(settings, null) };
  const threads = planLearning(counted, tokens, resources);
  // A pass may take long and saves nothing, so all that came before it is saved first.
  const passes = { rules: settings.learning, tokens, beforePass: () => save(false), showProgress };
  const context = { resume, signal, onMerges };
  try {
    state = await (threads === 0
      ? learn(counts, settings, { ...context, store: diskStore(passes, run) })
      : withRemoteThreads(threads - 1, reporter.trace, (remotes) =>
          learn(counts, settings, { ...context, remotes }),
        ));
  } catch (error) {
    if (run.signal?.aborted) await save(false);
    throw withCountsNote(error, counted, run);
  }
  const isExhausted = state.vocabSize < vocabSize;
  await save(isExhausted);
  finishPhase();
  return { ...state, isExhausted };
}
