import type { TrainSettings } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import type { Checkpoint, SavedMerges } from "../run/checkpoint.ts";
import type { RunEvent } from "../run/events.ts";
import type { RunOptions } from "../run-options.ts";
import type { Service } from "../threads/thread.ts";
import { withRun } from "../with-run.ts";
import { learnCounted } from "./learn-counted.ts";

export interface TrainingSetup {
  counted: Counted;
  settings: TrainSettings;
  options: Pick<RunOptions, "threads" | "memory" | "shardSize" | "checkpointEvery" | "tempDir">;
  /** The merges to go on from. */
  saved: SavedMerges | undefined;
  /** Not 0 once it should save what it has, and stop. */
  stop: Int32Array;
}

export type TrainingEvent = RunEvent | { type: "merges"; merges: SavedMerges };

interface TrainingThread {
  train(): Promise<Record<string, string>>;
}

export const trainingService: Service<TrainingSetup, TrainingEvent, TrainingThread> = {
  name: "train",
  create,
};

/** Learns one tokenizer, and leaves the checkpoint to the thread that started it. */
function create(
  { counted, settings, options, saved, stop }: TrainingSetup,
  emit: (event: TrainingEvent) => void,
): TrainingThread {
  const halt = new AbortController();
  const checkpoint: Checkpoint = {
    location: "",
    loadMerges: async () => saved,
    saveMerges: async (_identity, merges) => emit({ type: "merges", merges }),
  };
  const onProgress = (event: RunEvent): void => {
    if (Atomics.load(stop, 0) !== 0) halt.abort();
    emit(event);
  };
  return {
    train: () =>
      withRun({ ...options, checkpoint, onProgress, signal: halt.signal }, async (run) =>
        (await learnCounted(counted, settings, run)).toFiles(),
      ),
  };
}
