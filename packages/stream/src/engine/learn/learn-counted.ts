import type { Tokenizer } from "@pairmill/core";
import {
  beforeSuperwords,
  type LearnState,
  learn,
  startSize,
  type TrainSettings,
} from "@pairmill/core/internal";
import type { ClusterRun } from "../count/cluster.ts";
import { type Counted, openSum } from "../counts/counted.ts";
import type { SavedMerges } from "../run/checkpoint.ts";
import type { ResumableRun } from "../run/run.ts";
import { planLearning } from "./learning-budget.ts";
import { MergesLog } from "./merges-log.ts";
import { diskStore } from "./passes/disk-store.ts";
import { withRemoteThreads } from "./remote-threads.ts";
import { tokenizerOfMerges } from "./tokenizer-of-merges.ts";

type Merges = SavedMerges & Pick<LearnState, "extension">;

/** Learns a tokenizer from counts, going on from what the checkpoint has learned from them. */
export async function learnCounted(
  counted: Counted,
  settings: TrainSettings,
  run: ClusterRun,
): Promise<Tokenizer> {
  let result = await learnMerges(counted, beforeSuperwords(settings), run);
  if (settings.learning.superwords) {
    const { addSuperwords } = await import("./superwords/add-superwords.ts");
    result = await addSuperwords(result, counted, settings, run);
  }
  return tokenizerOfMerges(result, counted, settings, run);
}

async function learnMerges(
  counted: Counted,
  settings: TrainSettings,
  run: ResumableRun,
): Promise<Merges> {
  const { reporter } = run;
  const { stats } = reporter;
  const wanted = ({ chars }: Pick<SavedMerges, "chars">): number =>
    settings.learning.vocabSize - startSize(settings, chars);
  const log = await MergesLog.open(counted, settings, run, (state, pass) =>
    reporter.progress("learn", state.merges.length / 2, wanted(state), pass),
  );
  const { saved } = log;
  const isEnough = saved && (saved.isExhausted || saved.merges.length >= 2 * wanted(saved));
  if (!saved || !isEnough || wanted(saved) < 0) {
    stats.mergesReused = (saved?.merges.length ?? 0) / 2;
    return loadAndLearn(counted, settings, log, run);
  }
  const merges = saved.merges.slice(0, 2 * wanted(saved));
  stats.distinctWords = saved.distinctWords;
  stats.merges = stats.mergesReused = merges.length / 2;
  reporter.begin("learn")();
  return { ...saved, merges };
}

async function loadAndLearn(
  counted: Counted,
  settings: TrainSettings,
  log: MergesLog,
  run: ResumableRun,
): Promise<Merges> {
  const { reporter, resources, signal } = run;
  const { vocabSize } = settings.learning;
  await resources.freeAddresses();
  const finishLoading = reporter.begin("load");
  let finishLearning: (() => void) | undefined;
  const { counts } = await openSum(counted, "load", run);
  const tokens = { vocabSize, startTokens: startSize(settings, null) };
  // A store learns on threads of its own, whose memory is free again for the superwords.
  const threads = settings.superwordsLeft ? 0 : planLearning(counted, tokens, resources);
  const passes = { rules: settings.learning, tokens, startPass: () => log.startPass() };

  const result = await log.record(vocabSize, (progress) => {
    function onMerges(state: LearnState): Promise<void> {
      if (!finishLearning) {
        reporter.stats.distinctWords = state.distinctWords;
        finishLoading();
        finishLearning = reporter.begin("learn");
      }
      return progress.onMerges(state);
    }
    const context = { ...progress, signal, onMerges };
    if (threads === 0)
      return learn(counts, settings, { ...context, store: diskStore(passes, run) });
    return withRemoteThreads(threads - 1, reporter.trace, (remotes) =>
      learn(counts, settings, { ...context, remotes }),
    );
  });
  finishLearning?.();
  return result;
}
