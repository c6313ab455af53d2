import type { Tokenizer } from "@pairmill/core";
import { formatCount, startSize, type TrainSettings } from "@pairmill/core/internal";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { ClusterRun } from "../count/cluster.ts";
import type { Counted } from "../counts/counted.ts";
import { mixCounted, scaledWeights } from "../counts/mix.ts";
import { noTokens, usageOf } from "../encode/usage.ts";
import { learnCounted } from "../learn/learn-counted.ts";
import { learnMany } from "../learn/learn-many.ts";
import { sizeOfFiles } from "../learn/learning-budget.ts";
import { keyOf } from "../run/job.ts";
import { learningPeakBytes } from "../run/memory.ts";
import { Reporter } from "../run/reporter.ts";

/** A learner runs on this thread if this many would fit in the memory that is left. */
const LEARNERS_OF_ROOM = 16;

export interface MixInput {
  id: string;
  counted: Counted;
  /** Where the search starts. */
  weight: number;
  /** An input without one keeps the share that its weight gives it. */
  translation: Corpus | undefined;
}

export type Language = MixInput & { translation: Corpus };

/** Learns and measures tokenizers that are thrown away. Of all that they report, progress is shown. */
export class Trial {
  readonly #settings: TrainSettings;
  readonly #reporter: Reporter;
  readonly #quietRun: ClusterRun;
  #first: { id: string; documents: number } | undefined;

  constructor(settings: TrainSettings, run: ClusterRun) {
    this.#settings = settings;
    this.#reporter = run.reporter;
    const reporter = new Reporter((event) => {
      if (event.type === "progress") run.reporter.progress(event.phase, event.done, event.total);
    });
    this.#quietRun = { ...run, reporter, cluster: undefined };
  }

  /** Each round and size has a family of its own, or its merges would outdate those of another. */
  mix(inputs: readonly MixInput[], weights: number[], round: number): Promise<Counted> {
    const parts = inputs.map(({ counted }) => counted);
    const family = keyOf(["balance", round, this.#settings.learning.vocabSize]);
    return mixCounted(parts, scaledWeights(weights, true), family, this.#quietRun);
  }

  async learn(inputs: readonly MixInput[], weights: number[], round: number): Promise<Tokenizer> {
    const [settings, run] = [this.#settings, this.#quietRun];
    const counted = await this.mix(inputs, weights, round);
    const tokenizer = await (this.#isSmall(counted)
      ? learnCounted(counted, settings, run)
      : learnMany([{ counted, settings, run }], run)[0]);
    for (const { location } of counted.files) await storageFor(location).delete(location);
    return tokenizer;
  }

  async cost(tokenizer: Tokenizer, { id, translation }: Language): Promise<number> {
    const run = { ...this.#quietRun, reporter: this.#reporter };
    const { tokens, totals } = await usageOf(tokenizer, translation, {}, run);
    if (tokens === 0) throw noTokens(`the translation for "${id}"`);
    const { documents } = totals;
    this.#first ??= { id, documents };
    if (documents !== this.#first.documents) {
      this.#reporter.say(
        "warning",
        `the translation for "${id}" has ${formatCount(documents)} documents, and that for "${this.#first.id}" has ${formatCount(this.#first.documents)}`,
        "each must hold the same text, or the longest will be taken for the costliest language",
      );
    }
    return tokens;
  }

  /**
   * A learner's memory is sure to come back only when its thread ends. But a new thread starts with
   * cold code, which doubles the time of a small round.
   */
  #isSmall({ files }: Counted): boolean {
    const { memory, threads } = this.#quietRun.resources;
    const { vocabSize } = this.#settings.learning;
    const tokens = { vocabSize, startTokens: startSize(this.#settings, null) };
    const bytes = learningPeakBytes(0, { ...sizeOfFiles(files), ...tokens, threads });
    return LEARNERS_OF_ROOM * bytes <= memory - process.memoryUsage.rss();
  }
}
