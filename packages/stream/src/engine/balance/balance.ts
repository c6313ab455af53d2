// Balancing a mix: new weights read no text, so it learns a tokenizer for each set that it tries.
// Each round's merges go to the checkpoint as any others do, which is all that resuming needs.
import { formatBytes, formatCount, type TrainSettings } from "@pairmill/core/internal";
import type { ClusterRun } from "../count/cluster.ts";
import { bytesBehind, type Counted } from "../counts/counted.ts";
import { describeMix } from "../counts/mix.ts";
import { meanOf, searchShares, sum } from "./search.ts";
import { type Language, type MixInput, Trial } from "./trial.ts";

/** Weights are tried with this many digits, so that those which are printed are exact. */
const WEIGHT_DIGITS = 4;

/**
 * The mix under which the costliest translation has the fewest tokens. It reports its weights, with
 * a 0 for each id in `leftOut`.
 */
export async function balanceCounted(
  inputs: readonly MixInput[],
  leftOut: readonly string[],
  settings: TrainSettings,
  run: ClusterRun,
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
  const [ids, parts] = [inputs.map(({ id }) => id), inputs.map(({ counted }) => counted)];
  reporter.say("note", describeMix(ids, parts, weights));
  finish();
  return trial.mix(inputs, weights, best.number);
}
