import { type BlockReader, BlockWriter, type Counts } from "../counts/block.ts";
import { filterBlock } from "../counts/filter-block.ts";
import { PairmillError } from "../error.ts";
import type { Pacer } from "../pacer.ts";
import { Trie } from "../words/trie.ts";
import { CharCounts, CountHistogram, type Group } from "./histogram.ts";
import type { LearnSettings } from "./settings.ts";
import type { Start } from "./vocabulary.ts";

/** Picks the words to learn from, and counts their characters. */
export class WordFilter {
  readonly #settings: LearnSettings;
  readonly #histogram = new CountHistogram();
  readonly #charCounts: CharCounts | undefined;
  /** A base with `ignoreMerges` never merges a word that is a token, so its pairs do not count. The values are lengths. */
  readonly #wholeWords: Trie | undefined;

  constructor(settings: LearnSettings, base: Start | undefined) {
    this.#settings = settings;
    if (settings.alphabet === "chars") this.#charCounts = new CharCounts();
    if (!base?.wholeWords?.length || settings.sentencepiece) return;
    const tokens = base.wholeWords.map((id) => base.tokens[id]);
    this.#wholeWords = new Trie(tokens.reduce((bytes, { length }) => bytes + length, 0));
    for (const token of tokens) this.#wholeWords.add(token, token.length);
  }

  async *read(counts: Counts, pacer: Pacer): AsyncGenerator<Uint8Array> {
    const { minWordCount } = this.#settings;
    const whole = this.#wholeWords;
    const writer = new BlockWriter();
    const keeps = ({ bytes, start, end, count }: BlockReader): boolean =>
      count >= minWordCount && whole?.longestAt(bytes, start, end) !== end - start;
    for await (const all of counts) {
      this.#histogram.add(all);
      const block = minWordCount > 1 || whole ? filterBlock(all, writer, keeps) : all;
      this.#charCounts?.add(block);
      if (block.length > 0) yield block;
      if (pacer.isDue) await pacer.pause();
    }
  }

  /** What `read` found. It throws if no word was left. */
  summary(): { distinctWords: number; groups: Group[]; charCounts: CharCounts | undefined } {
    const { minWordCount } = this.#settings;
    const { distinctWords } = this.#histogram;
    const groups = this.#histogram.groups().filter((group) => group.count >= minWordCount);
    if (distinctWords === 0) {
      throw new PairmillError("EMPTY_INPUT", "there are no words to learn from", {
        hint: "give some text that is not just special tokens",
      });
    }
    if (groups.length === 0) {
      throw new PairmillError("EMPTY_INPUT", `no word occurs ${minWordCount} times`, {
        hint: "lower `minWordCount`",
      });
    }
    return { distinctWords, groups, charCounts: this.#charCounts };
  }
}
