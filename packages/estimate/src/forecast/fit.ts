import { formatPercent, type LearningSize, minWordCountToFit } from "@pairmill/core/internal";
import { sumOf } from "../sum-of.ts";
import { atEachBound, type Bound, type Interval, rounded } from "./interval.ts";
import type { Layout } from "./layout.ts";
import { leastMemory, neededMemory } from "./memory.ts";
import type { Vocabulary, Words } from "./vocabulary.ts";

const MiB = 2 ** 20;
/** The values of `sample` that are tried, largest first. */
const FRACTIONS = [1, 0.1, 0.01, 0.001].flatMap((scale) =>
  [9, 8, 7, 6, 5, 4, 3, 2, 1].map((digit) => Number(((digit * scale) / 10).toPrecision(1))),
);
/** A sample of fewer documents may be far from its fraction of the text, or empty. */
const MIN_SAMPLED_DOCUMENTS = 10;

/**
 * Whether the distinct words fit the memory budget. If they do not, learning makes passes over them,
 * which is slower and gives the same result.
 */
export interface MemoryFit {
  /** `yes` and `no` hold over the whole range of `neededBytes`; the others at its expected value. */
  verdict: "yes" | "likely" | "unlikely" | "no";
  /** The budget: the `memory` option, or what the process may use. */
  memoryBytes: number;
  /** The smallest budget in which the run needs no passes. */
  neededBytes: Interval;
  /** The smallest budget that the run would accept. */
  leastBytes: Interval;
  /** Unless it is `yes`: the lowest `minWordCount` that fits, and the fraction of the text it drops. */
  minWordCount?: { count: number; droppedShare: number };
  /** Unless it is `yes`: a value of `sample` that fits. */
  sample?: number;
  /** Unless it is `yes`: the options that would each make it fit, worded for a person. */
  remedies: string[];
}

export interface FitContext {
  vocabulary: Vocabulary;
  layout: Layout;
  sizeOf(words: Words, bound: Bound): LearningSize;
  memoryBytes: number;
  minWordCount: number;
  /** The fraction of the documents that the run keeps already, and how many those are. */
  sample: number;
  documents: number;
}

/** Each remedy that it suggests fits even at the high end of the forecast. */
export function fitOf(context: FitContext): MemoryFit {
  const { vocabulary, layout, sizeOf, memoryBytes, minWordCount, sample, documents } = context;
  const needed = (words: Words, bound: Bound = "high"): number =>
    neededMemory(layout, sizeOf(words, bound), bound);
  const neededBytes = rounded(
    atEachBound((bound) => needed(vocabulary.kept(minWordCount, bound), bound)),
  );
  const leastBytes = rounded(
    atEachBound((bound) =>
      leastMemory(layout, sizeOf(vocabulary.kept(minWordCount, bound), bound), bound),
    ),
  );
  const { low, expected, high } = neededBytes;
  const verdicts = ["no", "unlikely", "likely", "yes"] as const;
  const verdict = verdicts[[low, expected, high].filter((bytes) => bytes <= memoryBytes).length];
  const fit: MemoryFit = { verdict, memoryBytes, neededBytes, leastBytes, remedies: [] };
  if (verdict === "yes") return fit;

  const count = minWordCountToFit(vocabulary.groups("high"), {
    limitBytes: memoryBytes,
    peakBytes: (distinctWords, wordBytes) => needed({ distinctWords, wordBytes }),
  })?.minWordCount;
  if (count !== undefined) {
    const groups = vocabulary.groups("expected");
    const textOf = (some: typeof groups): number => sumOf(some, (g) => g.bytes * g.count);
    const dropped = textOf(groups.filter((group) => group.count < count));
    const text = Math.max(vocabulary.textBytes.expected, textOf(groups));
    fit.minWordCount = { count, droppedShare: dropped / text };
  }
  const fits = (fraction: number): boolean =>
    needed(vocabulary.kept(minWordCount, "high", fraction)) <= memoryBytes;
  const fraction = FRACTIONS.find(
    (tried) =>
      tried < sample &&
      (tried / sample) * documents >= MIN_SAMPLED_DOCUMENTS &&
      fits(tried / sample),
  );
  if (fraction !== undefined) fit.sample = fraction;
  return { ...fit, remedies: remediesOf(fit) };
}

function remediesOf({ neededBytes, minWordCount, sample }: MemoryFit): string[] {
  const remedies = [`\`memory: ${Math.ceil(neededBytes.high / MiB) * MiB}\``];
  if (minWordCount) {
    const [count, dropped] = [minWordCount.count, formatPercent(minWordCount.droppedShare)];
    remedies.push(`\`minWordCount: ${count}\`, which drops about ${dropped} of the text`);
  }
  return sample ? [...remedies, `\`sample: ${sample}\``] : remedies;
}
