import { learnSuperwords, startSize, type TrainSettings } from "@pairmill/core/internal";
import type { ClusterRun } from "../../count/cluster.ts";
import type { Counted } from "../../counts/counted.ts";
import type { SavedMerges } from "../../run/checkpoint.ts";
import { MergesLog } from "../merges-log.ts";
import { diskStore } from "../passes/disk-store.ts";
import { CorpusPasses } from "./corpus-passes.ts";

/** Adds superwords to the first merges, going on from those that the checkpoint has. */
export async function addSuperwords(
  first: SavedMerges,
  counted: Counted,
  settings: TrainSettings,
  run: ClusterRun,
): Promise<SavedMerges> {
  const { reporter } = run;
  const { stats } = reporter;
  const firstMerges = first.merges.length / 2;
  const wanted = settings.learning.superwords ?? 0;
  const log = await MergesLog.open(counted, settings, run, ({ merges }, pass) =>
    reporter.progress("superwords", merges.length / 2 - firstMerges, wanted, pass),
  );
  const finishPhase = reporter.begin("superwords");
  let result = log.saved;
  const reused = result ? result.merges.length / 2 - firstMerges : 0;
  stats.mergesReused += reused;
  if (!result || (reused < wanted && !result.isExhausted)) {
    const startTokens = startSize(settings, first.chars) + firstMerges;
    const tokens = { startTokens, vocabSize: startTokens + wanted };
    const context = { rules: settings.learning, tokens, startPass: () => log.startPass() };
    const text = new CorpusPasses(counted.texts ?? [], context, run);
    result = await log.record(tokens.vocabSize, (progress) =>
      learnSuperwords(text, first, settings, { ...progress, store: diskStore(context, run) }),
    );
    await text.discard();
  }
  stats.merges = result.merges.length / 2;
  stats.superwords = stats.merges - firstMerges;
  finishPhase();
  return result;
}
