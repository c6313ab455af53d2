import type { LearnState, TrainSettings } from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import { type MergesIdentity, type SavedMerges, storedSettings } from "../run/checkpoint.ts";
import { keyOf } from "../run/job.ts";
import type { PassProgress } from "../run/reporter.ts";
import type { ResumableRun } from "../run/run.ts";
import { withCountsNote } from "./learning-budget.ts";

type ShowProgress = (state: LearnState, pass?: PassProgress) => void;

export function identityOf(
  { key, family }: Counted,
  given: TrainSettings,
): MergesIdentity | undefined {
  if (key === null) return undefined;
  const settings = storedSettings(given);
  const { words, learning } = settings;
  // Where the superwords start depends on the size, so a smaller size is then no prefix.
  const vocabSize = learning.superwords ? learning.vocabSize : null;
  const shaping = { words, learning: { ...learning, vocabSize } };
  return { key: keyOf([key, shaping]), family: keyOf([family, shaping]), settings };
}

/** Shows the merges as they are learned, and saves them to the checkpoint, if there is one. */
export class MergesLog {
  /** What an earlier run learned from the same counts and settings. */
  readonly saved: SavedMerges | undefined;
  readonly #counted: Counted;
  readonly #identity: MergesIdentity | undefined;
  readonly #run: ResumableRun;
  readonly #show: ShowProgress;
  #state: LearnState | undefined;
  #savedLength: number;
  #savedMs = performance.now();

  static async open(
    counted: Counted,
    settings: TrainSettings,
    run: ResumableRun,
    show: ShowProgress,
  ): Promise<MergesLog> {
    const identity = identityOf(counted, settings);
    const warn = (message: string): void => run.reporter.say("warning", message);
    const saved = identity && (await run.checkpoint?.loadMerges(identity, warn));
    return new MergesLog({ counted, identity, saved }, run, show);
  }

  private constructor(
    found: { counted: Counted; identity?: MergesIdentity; saved?: SavedMerges },
    run: ResumableRun,
    show: ShowProgress,
  ) {
    this.saved = found.saved;
    this.#counted = found.counted;
    this.#identity = found.identity;
    this.#run = run;
    this.#show = show;
    this.#savedLength = found.saved?.merges.length ?? 0;
  }

  /** Runs a learner that aims at `vocabSize`. If the run is stopped, the merges so far are saved. */
  async record(
    vocabSize: number,
    learn: (progress: {
      resume: number[];
      onMerges(state: LearnState): Promise<void>;
    }) => Promise<LearnState>,
  ): Promise<LearnState & SavedMerges> {
    const run = this.#run;
    const { stats } = run.reporter;
    const onMerges = async (state: LearnState): Promise<void> => {
      this.#state = state;
      stats.distinctWords = state.distinctWords;
      stats.merges = state.merges.length / 2;
      this.#show(state);
      if (performance.now() - this.#savedMs >= run.checkpointMs) await this.#save(false);
    };
    try {
      this.#state = await learn({ resume: this.saved?.merges ?? [], onMerges });
    } catch (error) {
      if (run.signal?.aborted) await this.#save(false);
      throw withCountsNote(error, this.#counted, run);
    }
    const isExhausted = this.#state.vocabSize < vocabSize;
    await this.#save(isExhausted);
    return { ...this.#state, isExhausted };
  }

  /** A pass may take long, so all that came before it is saved. The result takes the fraction read. */
  async startPass(): Promise<(fraction: number) => void> {
    const { reporter, signal } = this.#run;
    const number = (reporter.stats.passes ?? 0) + 1;
    reporter.stats.passes = number;
    await this.#save(false);
    const onRead = (fraction: number): void => {
      if (this.#state) this.#show(this.#state, { number, fraction });
    };
    signal?.throwIfAborted();
    onRead(0);
    return onRead;
  }

  async #save(isExhausted: boolean): Promise<void> {
    const [identity, state] = [this.#identity, this.#state];
    if (!identity || !state || (state.merges.length <= this.#savedLength && !isExhausted)) return;
    const { chars, distinctWords } = state;
    const merges = [...state.merges];
    await this.#run.checkpoint?.saveMerges(identity, { chars, merges, distinctWords, isExhausted });
    this.#savedLength = merges.length;
    this.#savedMs = performance.now();
  }
}
