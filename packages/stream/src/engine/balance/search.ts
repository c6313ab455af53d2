// The search for the shares under which the costliest language is cheapest. It knows nothing of
// tokenizers. Its arithmetic is + − × ÷ in a fixed order, which every machine rounds alike, as it
// need not round a power.

const MAX_ROUNDS = 8;
/** A language's tokens fall with about the sixth root of its share. */
const POWER = 6;
/** That holds only nearby, so a round changes no share by more than this factor. */
const MAX_STEP = 8;
/** A translation that is simply shorter must not drive the other weights up without end. */
const MIN_SHARE = 1e-4;
/** Costs within this factor of each other are as good as equal. */
const CLOSE = 1.002;
/** A language is costly above this multiple of the mean. */
const COSTLY = 1.02;
/** More weight is of no use to a language that is within this factor of its floor. */
const AT_FLOOR = 1.01;

export interface Trials {
  /** The tokens of each language's translation, after learning with these shares. */
  costs(shares: readonly number[], round: number): Promise<number[]>;
  /** Its tokens once all of its corpus has been learned, or 0 if that would not fit. */
  floor(language: number): Promise<number>;
}

export interface Round {
  /** From 1. */
  number: number;
  shares: readonly number[];
  costs: number[];
}

/** `start` adds up to 1. `stuck` are the costly languages that no weight would make cheaper. */
export async function searchShares(
  start: readonly number[],
  trials: Trials,
): Promise<{ first: Round; best: Round; stuck: number[] }> {
  const rounds: Round[] = [];
  const floors = new Map<number, number>();
  const stuckIn = ({ costs }: Round): number[] =>
    costlyIn(costs).filter((language) => costs[language] <= AT_FLOOR * (floors.get(language) ?? 0));
  const otherCosts = (round: Round): number[] =>
    round.costs.filter((_, language) => !stuckIn(round).includes(language));

  for (let shares = start, number = 1; number <= MAX_ROUNDS; number++) {
    const round = { number, shares, costs: await trials.costs(shares, number) };
    rounds.push(round);
    // The first round's costly languages have not yet been given more weight.
    for (const language of number > 1 ? costlyIn(round.costs) : []) {
      if (!floors.has(language)) floors.set(language, await trials.floor(language));
    }
    const costs = otherCosts(round);
    if (Math.max(...costs) <= CLOSE * Math.min(...costs)) break;
    shares = nextShares(round, meanOf(costs), stuckIn(round));
  }
  const worstOf = (round: Round): number => Math.max(...otherCosts(round));
  const [best] = rounds.toSorted((a, b) => worstOf(a) - worstOf(b) || sum(a.costs) - sum(b.costs));
  return { first: rounds[0], best, stuck: stuckIn(best) };
}

/** A stuck language keeps its share, or it would take that of all the others for nothing. */
function nextShares({ shares, costs }: Round, mean: number, stuck: number[]): number[] {
  const wanted = shares.map((share, language) => {
    let step = 1;
    for (let i = 0; i < POWER; i++) step *= costs[language] / mean;
    return Math.max(MIN_SHARE, share * Math.min(MAX_STEP, Math.max(1 / MAX_STEP, step)));
  });
  const free = (values: readonly number[]): number =>
    sum(values.filter((_, language) => !stuck.includes(language)));
  const scale = free(shares) / free(wanted);
  return shares.map((share, language) =>
    stuck.includes(language) ? share : wanted[language] * scale,
  );
}

function costlyIn(costs: number[]): number[] {
  return [...costs.keys()].filter((language) => costs[language] > COSTLY * meanOf(costs));
}

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
export const meanOf = (values: readonly number[]): number => sum(values) / values.length;
