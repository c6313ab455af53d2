import type { Group } from "@pairmill/core/internal";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import { Growth } from "./growth.ts";
import type { Bound, Interval } from "./interval.ts";
import { totalOf, unseenShare } from "./totals.ts";

/** Some distinct words, and their lengths summed. */
export interface Words {
  distinctWords: number;
  wordBytes: number;
}

/** The distinct words of the corpus and of its parts, as a sample foretells them. */
export class Vocabulary {
  /** The text that is read, without what counts files cover. */
  readonly textBytes: Interval;
  readonly #sample: Sample;
  readonly #sampleBytes: number;
  readonly #words: Growth;
  readonly #wordBytes: Growth;
  readonly #characters: Growth;

  constructor(sample: Sample) {
    const unseen = unseenShare(sample);
    this.textBytes = totalOf(sample, ({ bytes }) => bytes);
    this.#sample = sample;
    this.#sampleBytes = sumOf(sample.readings, ({ bytes }) => bytes);
    this.#words = new Growth(sample.words, unseen);
    this.#wordBytes = new Growth(sample.wordBytes, unseen);
    this.#characters = new Growth(sample.characters, unseen);
  }

  /** Of a share of the documents, chosen at random. */
  all(bound: Bound, share: number = 1): Words {
    const scale = share * this.#scale(bound);
    return {
      distinctWords: this.#words.at(scale, bound),
      wordBytes: this.#wordBytes.at(scale, bound),
    };
  }

  characters(bound: Bound): number {
    return this.#characters.at(this.#scale(bound), bound);
  }

  /**
   * The words of each of some equal, unbroken parts of the text. Parts may have no word in common,
   * or be as alike as random samples. The sample's neighbourhoods show where between the two it is,
   * unless the text is shuffled on its way to the parts.
   */
  ofParts(parts: number, bound: Bound, isShuffled: boolean): { mean: Words; weights: number[] } {
    const { neighbourhoods } = this.#sample;
    const scale = this.#scale(bound);
    const count = neighbourhoods.length;
    const tabled = sumOf(neighbourhoods, (words) => words);
    const apart = this.#words.inText(1);
    const alike = count * this.#words.inText(1 / count);
    const likeness = alike > apart ? Math.log(tabled / apart) / Math.log(alike / apart) : 1;
    const within = isShuffled ? 1 : Math.min(1, Math.max(0, likeness));
    const meanOf = (growth: Growth): number =>
      (growth.inText(scale, bound) / parts) ** (1 - within) *
      growth.inText(scale / parts, bound) ** within;
    return {
      mean: { distinctWords: meanOf(this.#words), wordBytes: meanOf(this.#wordBytes) },
      weights: neighbourhoods.map((words) =>
        tabled > 0 && !isShuffled ? (count * words) / tabled : 1,
      ),
    };
  }

  /**
   * The words by their counts. Under Heaps' law with a slope s, a share s / n of the words that
   * occur at least n times occur just n times. So the sample's own shares are scaled with the slope.
   */
  groups(bound: Bound, share: number = 1): Group[] {
    const { groups } = this.#sample;
    const ratio = this.#words.slopeRatio(share * this.#scale(bound), bound);
    const left = this.all(bound, share);
    let [words, bytes] = [sumOf(groups, (g) => g.words), sumOf(groups, (g) => g.bytes)];
    return groups.map((group) => {
      const shareOf = (part: number, all: number): number =>
        part === all ? 1 : Math.min(1, (ratio * part) / all);
      const scaled = {
        count: group.count,
        words: left.distinctWords * shareOf(group.words, words),
        bytes: left.wordBytes * shareOf(group.bytes, bytes),
      };
      [words, bytes] = [words - group.words, bytes - group.bytes];
      left.distinctWords -= scaled.words;
      left.wordBytes -= scaled.bytes;
      return scaled;
    });
  }

  /** Those that `minWordCount` leaves to the learner. */
  kept(minWordCount: number, bound: Bound, share: number = 1): Words {
    if (minWordCount === 1) return this.all(bound, share);
    const groups = this.groups(bound, share).filter(({ count }) => count >= minWordCount);
    return {
      distinctWords: sumOf(groups, (g) => g.words),
      wordBytes: sumOf(groups, (g) => g.bytes),
    };
  }

  #scale(bound: Bound): number {
    return this.#sampleBytes > 0 ? this.textBytes[bound] / this.#sampleBytes : 1;
  }
}
