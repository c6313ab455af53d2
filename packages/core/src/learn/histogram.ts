import { BlockReader } from "../counts/block.ts";
import { codePointAt, isContinuation } from "../unicode/utf8.ts";

/** The distinct words that share a count. */
export interface Group {
  count: number;
  words: number;
  /** Their lengths, summed. */
  bytes: number;
}

/** Counts below this are summed in an array, as nearly all are. */
const SMALL = 4096;

/** How many distinct words have each count, and their total length. */
export class CountHistogram {
  distinctWords = 0;
  /** Their lengths, summed. */
  wordBytes = 0;
  readonly #small = new Float64Array(2 * SMALL);
  readonly #large = new Map<number, Group>();

  add(block: Uint8Array): void {
    const small = this.#small;
    let [words, wordBytes] = [0, 0];
    for (const reader = new BlockReader(block); reader.next(); words++) {
      const { count } = reader;
      const bytes = reader.end - reader.start;
      wordBytes += bytes;
      if (count < SMALL) {
        small[2 * count]++;
        small[2 * count + 1] += bytes;
      } else {
        const group = this.#large.get(count) ?? { count, words: 0, bytes: 0 };
        group.words++;
        group.bytes += bytes;
        this.#large.set(count, group);
      }
    }
    this.distinctWords += words;
    this.wordBytes += wordBytes;
  }

  /** All groups, in rising order of count. */
  groups(): Group[] {
    const groups: Group[] = [];
    for (let count = 1; count < SMALL; count++) {
      const words = this.#small[2 * count];
      if (words > 0) groups.push({ count, words, bytes: this.#small[2 * count + 1] });
    }
    const large = [...this.#large.values()].sort((a, b) => a.count - b.count);
    return groups.concat(large);
  }
}

/** How often each character occurs in the text. */
export class CharCounts {
  readonly #counts = new Float64Array(0x110000);

  add(block: Uint8Array): void {
    const counts = this.#counts;
    for (const reader = new BlockReader(block); reader.next(); ) {
      const { start, end, count } = reader;
      for (let at = start; at < end; at++) {
        const byte = block[at];
        if (byte < 0x80) counts[byte] += count;
        else if (!isContinuation(byte)) counts[codePointAt(block, at)] += count;
      }
    }
  }

  /** The count of each code point that occurs, in rising order. */
  toMap(): Map<number, number> {
    const counts = new Map<number, number>();
    for (let point = 0; point < this.#counts.length; point++) {
      if (this.#counts[point] > 0) counts.set(point, this.#counts[point]);
    }
    return counts;
  }
}
