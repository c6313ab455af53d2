import type { Group } from "@pairmill/core/internal";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import { Growth } from "./growth.ts";
import type { Bound, Interval } from "./interval.ts";
import { totalOf, unseenFraction } from "./totals.ts";

/** Some distinct words, and their lengths summed. */
export interface Words {
  distinctWords: number;
  wordBytes: number;
}

/** The distinct words of the corpus and of its parts, extrapolated from a sample. */
export class Vocabulary {
  /** The text that is read, without what counts files cover. */
  readonly textBytes: Interval;
  readonly #sample: Sample;
  readonly #sampleBytes: number;
  readonly #words: Growth;
  readonly #wordBytes: Growth;
  readonly #characters: Growth;

  constructor(sample: Sample) {
    const unseen = unseenFraction(sample);
    this.textBytes = totalOf(sample, ({ bytes }) => bytes);
    this.#sample = sample;
    this.#sampleBytes = sumOf(sample.readings, ({ bytes }) => bytes);
    this.#words = new Growth(sample.words, unseen);
    this.#wordBytes = new Growth(sample.wordBytes, unseen);
    this.#characters = new Growth(sample.characters, unseen);
  }

  /** The words in a random fraction of the documents. */
  all(bound: Bound, fraction: number = 1): Words {
    const scale = fraction * this.#scale(bound);
    return {
      distinctWords: this.#words.at(scale, bound),
      wordBytes: this.#wordBytes.at(scale, bound),
    };
  }

  characters(bound: Bound): number {
    return this.#characters.at(this.#scale(bound), bound);
  }

  /**
   * The words of each of some equal, contiguous parts of the text. At one extreme, parts have no word
   * in common; at the other, they overlap like random samples. The sample's regions show where this
   * corpus lies between the two. Shuffled text is at the second extreme.
   */
  ofParts(parts: number, bound: Bound, isShuffled: boolean): { mean: Words; weights: number[] } {
    const { regions } = this.#sample;
    const scale = this.#scale(bound);
    const count = regions.length;
    const summed = sumOf(regions, (words) => words);
    const apart = this.#words.inText(1);
    const alike = count * this.#words.inText(1 / count);
    const likeness = alike > apart ? Math.log(summed / apart) / Math.log(alike / apart) : 1;
    const within = isShuffled ? 1 : Math.min(1, Math.max(0, likeness));
    const meanOf = (growth: Growth): number =>
      (growth.inText(scale, bound) / parts) ** (1 - within) *
      growth.inText(scale / parts, bound) ** within;
    return {
      mean: { distinctWords: meanOf(this.#words), wordBytes: meanOf(this.#wordBytes) },
      weights: regions.map((words) => (summed > 0 && !isShuffled ? (count * words) / summed : 1)),
    };
  }

  /**
   * The words by their counts. Under Heaps' law with a slope s, a fraction s / n of the words that
   * occur at least n times occur exactly n times. So the sample's own fractions are scaled with the slope.
   */
  groups(bound: Bound, fraction: number = 1): Group[] {
    const { groups } = this.#sample;
    const ratio = this.#words.slopeRatio(fraction * this.#scale(bound), bound);
    const left = this.all(bound, fraction);
    let [words, bytes] = [sumOf(groups, (g) => g.words), sumOf(groups, (g) => g.bytes)];
    return groups.map((group) => {
      const fractionOf = (part: number, all: number): number =>
        part === all ? 1 : Math.min(1, (ratio * part) / all);
      const scaled = {
        count: group.count,
        words: left.distinctWords * fractionOf(group.words, words),
        bytes: left.wordBytes * fractionOf(group.bytes, bytes),
      };
      [words, bytes] = [words - group.words, bytes - group.bytes];
      left.distinctWords -= scaled.words;
      left.wordBytes -= scaled.bytes;
      return scaled;
    });
  }

  /** The words that `minWordCount` keeps. */
  kept(minWordCount: number, bound: Bound, fraction: number = 1): Words {
    if (minWordCount === 1) return this.all(bound, fraction);
    const groups = this.groups(bound, fraction).filter(({ count }) => count >= minWordCount);
    return {
      distinctWords: sumOf(groups, (g) => g.words),
      wordBytes: sumOf(groups, (g) => g.bytes),
    };
  }

  #scale(bound: Bound): number {
    return this.#sampleBytes > 0 ? this.textBytes[bound] / this.#sampleBytes : 1;
  }
}
