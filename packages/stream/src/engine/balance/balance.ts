// Balancing a mix: new weights read no text, so it learns a tokenizer for each set that it tries.
// Each round's merges go to the checkpoint as any others do, which is all that resuming needs.
import type { Tokenizer } from "@pairmill/core";
import { formatBytes, formatCount, type TrainSettings } from "@pairmill/core/internal";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { bytesBehind, type Counted } from "../counts/counted.ts";
import { mixCounted, scaledWeights } from "../counts/mix.ts";
import { noTokens, usageOf } from "../encode/usage.ts";
import { learnMany } from "../learn/learn-many.ts";
import { keyOf } from "../run/job.ts";
import { Reporter } from "../run/reporter.ts";
import type { ResumableRun } from "../run/run.ts";
import { meanOf, searchShares, sum } from "./search.ts";

/** Weights are tried with this many digits, so that those which are printed are exact. */
const WEIGHT_DIGITS = 4;

export interface MixInput {
  id: string;
  counted: Counted;
  /** Where the search starts. */
  weight: number;
  /** An input without one keeps the share that its weight gives it. */
  translation: Corpus | undefined;
}

type Language = MixInput & { translation: Corpus };

/**
 * The mix under which the costliest translation has the fewest tokens. It reports its weights, with
 * a 0 for each id in `leftOut`.
 */
export async function balanceCounted(
  inputs: readonly MixInput[],
  leftOut: readonly string[],
  settings: TrainSettings,
  run: ResumableRun,
): Promise<Counted> {
  const { reporter } = run;
  const finish = reporter.begin("balance");
  const languages = inputs.filter((input): input is Language => input.translation !== undefined);
  const weightedBytes = languages.map(({ counted, weight }) => weight * bytesBehind(counted));
  const allBytes = sum(weightedBytes);
  const trial = new Trial(settings, run);

  function weightsFor(shares: readonly number[]): number[] {
    const weights = inputs.map((input) => {
      const share = shares[languages.indexOf(input as Language)];
      return share === undefined ? input.weight : (share * allBytes) / bytesBehind(input.counted);
    });
    const least = Math.min(...weights);
    return weights.map((weight) => Number((weight / least).toPrecision(WEIGHT_DIGITS)));
  }

  let vocabSize = 0;
  const { first, best, stuck } = await searchShares(
    weightedBytes.map((bytes) => bytes / allBytes),
    {
      async costs(shares, round) {
        const tokenizer = await trial.learn(inputs, weightsFor(shares), round);
        vocabSize = tokenizer.vocabSize;
        const costs: number[] = [];
        for (const language of languages) costs.push(await trial.cost(tokenizer, language));
        const worst = Math.max(...costs);
        reporter.say(
          "note",
          `Round ${round}: ${languages[costs.indexOf(worst)].id} is costliest, with ${formatCount(worst)} tokens; the mean is ${formatCount(meanOf(costs))}`,
        );
        return costs;
      },
      async floor(index) {
        const { minFrequency, minWordCount } = settings.learning;
        const language = languages[index];
        const alone = await trial.learn([language], [Math.max(1, minFrequency, minWordCount)], 0);
        return alone.vocabSize < vocabSize ? trial.cost(alone, language) : 0;
      },
    },
  );

  for (const index of stuck) {
    const { id, counted } = languages[index];
    const excess = Math.round(100 * (best.costs[index] / meanOf(best.costs) - 1));
    reporter.say(
      "warning",
      `"${id}" stays ${excess}% above the mean, because its corpus is too small: the tokenizer has learned all that it can from its ${formatBytes(bytesBehind(counted))}`,
      `more weight will not help; add text to "${id}"`,
    );
  }
  const weights = weightsFor(best.shares);
  const byId = (each: readonly MixInput[], values: number[]): Record<string, number> =>
    Object.fromEntries(each.map(({ id }, index) => [id, values[index]]));
  reporter.stats.balance = {
    weights: { ...byId(inputs, weights), ...Object.fromEntries(leftOut.map((id) => [id, 0])) },
    tokensBefore: byId(languages, first.costs),
    tokensAfter: byId(languages, best.costs),
  };
  finish();
  return trial.mix(inputs, weights, best.number);
}

/** Learns and measures tokenizers that are thrown away. Of all that they report, progress is shown. */
class Trial {
  readonly #settings: TrainSettings;
  readonly #reporter: Reporter;
  readonly #quietRun: ResumableRun;
  #first: { id: string; documents: number } | undefined;

  constructor(settings: TrainSettings, run: ResumableRun) {
    this.#settings = settings;
    this.#reporter = run.reporter;
    const reporter = new Reporter((event) => {
      if (event.type === "progress") run.reporter.progress(event.phase, event.done, event.total);
    });
    this.#quietRun = { ...run, reporter };
  }

  /** Each round and size has a family of its own, or its merges would outdate those of another. */
  mix(inputs: readonly MixInput[], weights: number[], round: number): Promise<Counted> {
    const parts = inputs.map(({ counted }) => counted);
    const family = keyOf(["balance", round, this.#settings.learning.vocabSize]);
    return mixCounted(parts, scaledWeights(weights, true), family, this.#quietRun);
  }

  /** On a thread of its own, which gives the learner's memory back before the next round. */
  async learn(inputs: readonly MixInput[], weights: number[], round: number): Promise<Tokenizer> {
    const [settings, run] = [this.#settings, this.#quietRun];
    const counted = await this.mix(inputs, weights, round);
    const tokenizer = await learnMany([{ counted, settings, run }], run)[0];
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
}
