import { encodeUtf8 } from "../unicode/utf8.ts";
import { NONE, Trie } from "./trie.ts";

/** A shorter window skips more slowly than `indexOf` looks at every byte. */
const SHORT_WINDOW = 8;

/**
 * Finds special tokens or separators in UTF-8, by Horspool's search for a set: a window as long as
 * the shortest marker skips ahead by its last byte, and a trie checks the places where it stops.
 * An empty marker never matches.
 */
export class Markers {
  /** Which of the texts the last successful `find` matched. */
  index = NONE;
  /** The length of that match, in bytes. */
  length = 0;
  /** The length of the longest marker, in bytes. */
  readonly longest: number;

  readonly #window: number;
  /** How far the window may move, by its last byte. */
  readonly #skips = new Int32Array(256);
  /** 1 for the bytes that start a marker. */
  readonly #firsts = new Uint8Array(256);
  /** The byte that starts every marker, if `indexOf` is the faster way to find it. */
  readonly #onlyFirst: number | undefined;
  readonly #trie: Trie;
  readonly #lengths: number[];

  constructor(texts: readonly string[]) {
    const markers = texts.map(encodeUtf8);
    this.#lengths = markers.map((marker) => marker.length);
    this.longest = this.#lengths.reduce((a, b) => Math.max(a, b), 0);
    this.#window = this.#lengths.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), this.longest);
    this.#skips.fill(this.#window);
    this.#trie = new Trie(this.#lengths.reduce((a, b) => a + b, 0));
    markers.forEach((marker, index) => {
      if (marker.length > 0) this.#add(marker, index);
    });
    const first = this.#firsts.indexOf(1);
    if (this.#window < SHORT_WINDOW && first === this.#firsts.lastIndexOf(1))
      this.#onlyFirst = first;
  }

  /** The start of the leftmost, then longest, marker inside `[from, to)`, or -1. */
  find(bytes: Uint8Array, from: number, to: number): number {
    const window = this.#window;
    const skips = this.#skips;
    const firsts = this.#firsts;
    if (window === 0) return NONE;
    // `indexOf` cannot be told where to stop.
    const onlyFirst = to === bytes.length ? this.#onlyFirst : undefined;
    for (let last = from + window - 1; last < to; last += skips[bytes[last]]) {
      if (onlyFirst !== undefined) {
        const next = bytes.indexOf(onlyFirst, last - window + 1);
        if (next < 0 || next + window > to) return NONE;
        last = next + window - 1;
      } else if (window === 1) last = nextMarked(firsts, bytes, last, to - 1);
      const start = last - window + 1;
      if (firsts[bytes[start]] === 0) continue;
      const index = this.#trie.longestAt(bytes, start, to);
      if (index === NONE) continue;
      this.index = index;
      this.length = this.#lengths[index];
      return start;
    }
    return NONE;
  }

  /** Whether some occurrence starts before `position` and ends after it. */
  touches(bytes: Uint8Array, position: number): boolean {
    for (let start = Math.max(0, position - this.longest + 1); start < position; start++) {
      if (this.#firsts[bytes[start]] === 0) continue;
      const index = this.#trie.longestAt(bytes, start, bytes.length);
      if (index !== NONE && start + this.#lengths[index] > position) return true;
    }
    return false;
  }

  /** Whether some occurrence holds the byte at `position`. */
  covers(bytes: Uint8Array, position: number): boolean {
    return (
      this.#trie.longestAt(bytes, position, bytes.length) !== NONE || this.touches(bytes, position)
    );
  }

  #add(marker: Uint8Array, index: number): void {
    this.#firsts[marker[0]] = 1;
    for (let i = 0; i < this.#window - 1; i++) {
      this.#skips[marker[i]] = Math.min(this.#skips[marker[i]], this.#window - 1 - i);
    }
    this.#trie.add(marker, index);
  }
}

/** The first marked byte before `to`, or else `to`. With no skips to wait for, this is much faster. */
function nextMarked(marks: Uint8Array, bytes: Uint8Array, at: number, to: number): number {
  for (; at + 4 <= to; at += 4) {
    if (marks[bytes[at]] | marks[bytes[at + 1]] | marks[bytes[at + 2]] | marks[bytes[at + 3]])
      break;
  }
  while (at < to && marks[bytes[at]] === 0) at++;
  return at;
}
