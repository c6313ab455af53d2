import { isUtf8 } from "node:buffer";
import { documentCutContextBytes, Markers, type WordSettings } from "@pairmill/core/internal";
import type { ReadSettings } from "../../documents/options.ts";
import { type CutTest, cutTestFor } from "../../documents/safe-cuts.ts";
import { isBlank, lineEnd, lineStart, NEWLINE } from "./lines.ts";

export interface Cut {
  at: number;
  /** Whether a document goes on across it. */
  open: boolean;
}

/** A boundary lies between two documents, and an inner cut between two words of one. */
type Kind = "none" | "boundary" | "inner";

/**
 * Says where text may be cut so that the pieces, each read on its own, give the documents and
 * words of the whole. The answer depends only on the bytes around a position, its context, so two
 * readers that start in different places agree on every cut.
 *
 * On each side, the context is twice `margin` bytes. Under `onError: "skip"` it stretches in the
 * middle to the end of the line, and for paragraphs past any blanks.
 */
export class Cuts {
  /** Whether the whole text is one piece. */
  readonly hasNone: boolean;
  readonly #margin: number;
  readonly #documents: ReadSettings["documents"];
  readonly skipsBadLines: boolean;
  readonly #separator: Markers | null;
  /** Its first byte, or -1. */
  readonly #separatorStart: number;
  readonly #isSafe: CutTest | null;
  /** The line that was last checked in this search, as a long one is asked about many times. */
  readonly #line = { start: 0, end: 0, isValid: true };

  constructor({ documents, separator, onError }: ReadSettings, words: WordSettings | null) {
    // A repair could complete a special token that is not there when the cut is chosen.
    const mayRepairSpecials =
      onError === "replace" && words?.specials.some((text) => text.includes("\uFFFD"));
    this.#documents = documents;
    this.skipsBadLines = onError === "skip";
    this.#separator = separator === null ? null : new Markers([separator]);
    this.#separatorStart = separator === null ? -1 : Buffer.from(separator)[0];
    this.#isSafe = mayRepairSpecials ? null : cutTestFor(words);
    this.#margin =
      1 + Math.max(words ? documentCutContextBytes(words) : 1, this.#separator?.longest ?? 0);
    this.hasNone = documents === "file" && !this.skipsBadLines && !this.#separator && !this.#isSafe;
  }

  /** The size of one side of a context that is not stretched. */
  get leastContext(): number {
    return 2 * this.#margin;
  }

  get hasOpenEndedContext(): boolean {
    return this.skipsBadLines || this.#documents === "paragraphs";
  }

  /** Where the context of `at` and of all later positions starts; negative if before `bytes`. */
  contextStart(bytes: Buffer, at: number): number {
    return this.#lastStop(bytes, 0, at - this.#margin) - this.#margin;
  }

  /**
   * The end of the positions whose context lies within `bytes`, or 0 if that has not moved since
   * `bytes` had `earlierLength`.
   */
  decidableEnd(bytes: Buffer, earlierLength: number): number {
    const floor = Math.max(0, earlierLength - this.#margin);
    const last = this.#lastStop(bytes, floor, bytes.length - 1 - this.#margin);
    return last < floor ? 0 : Math.max(0, last - this.#margin + 1);
  }

  /** The first cut in `[from, to)`. */
  first(bytes: Buffer, from: number, to: number): Cut | undefined {
    return this.#search(bytes, from, to - from, 1);
  }

  /** The last cut in `[from, to)`. */
  last(bytes: Buffer, from: number, to: number): Cut | undefined {
    return this.#search(bytes, to - 1, to - from, -1);
  }

  #search(bytes: Buffer, start: number, count: number, step: number): Cut | undefined {
    if (this.hasNone) return undefined;
    this.#line.end = 0;
    const separatorStart = this.#separatorStart;
    const hasInnerCuts = this.#isSafe !== null;
    for (let at = start, left = count; left > 0; at += step, left--) {
      const before = bytes[at - 1];
      const after = bytes[at];
      // Megabytes of DNA have no cut, and must be passed over quickly.
      const mayBeInner = hasInnerCuts && !(isAsciiLetter(before) && isAsciiLetter(after));
      if (!mayBeInner && before !== NEWLINE && after !== separatorStart) continue;
      const kind = this.skipsBadLines
        ? this.#kindAmongBadLines(bytes, at)
        : this.#kindAt(bytes, at);
      if (kind !== "none") return { at, open: kind === "inner" };
    }
    return undefined;
  }

  /** A bad line is dropped whole: its edges are boundaries, and nothing in it counts. */
  #kindAmongBadLines(bytes: Buffer, at: number): Kind {
    const startsLine = bytes[at - 1] === NEWLINE;
    if (startsLine && !this.#linesAreValid(bytes, at - 1, at + 1)) return "boundary";
    const kind = this.#kindAt(bytes, at);
    if (kind === "none") return kind;
    return this.#linesAreValid(bytes, at, at + (this.#separator?.longest ?? 1)) ? kind : "none";
  }

  #kindAt(bytes: Buffer, at: number): Kind {
    const separator = this.#separator;
    const documents = this.#documents;
    const before = bytes[at - 1];
    if (separator?.find(bytes, at, Math.min(bytes.length, at + separator.longest)) === at) {
      // With no occurrence across it, this one is matched wherever the search began.
      return separator.touches(bytes, at) ? "none" : "boundary";
    }
    if (before === NEWLINE && documents === "lines") {
      return separator?.touches(bytes, at) ? "none" : "boundary";
    }
    if (documents === "paragraphs") {
      if (before === NEWLINE) return this.#kindBetweenLines(bytes, at);
      // Both halves of the line must know that it is not blank.
      if (isBlank(before)) return "none";
    }
    return this.#isSafe?.(bytes, at) && !this.#hasSeparator(bytes, at - 1, at + 1)
      ? "inner"
      : "none";
  }

  #kindBetweenLines(bytes: Buffer, at: number): Kind {
    let [before, after] = [at - 2, at];
    while (after < bytes.length && isBlank(bytes[after])) after++;
    if (after === bytes.length || bytes[after] === NEWLINE) return "none";
    while (before >= 0 && isBlank(bytes[before])) before--;
    if (this.#hasSeparator(bytes, before, after + 1)) return "none";
    if (before < 0 || bytes[before] === NEWLINE) return "boundary";
    return this.#isSafe?.(bytes, at) ? "inner" : "none";
  }

  /** Whether a separator overlaps `[from, to)`. */
  #hasSeparator(bytes: Buffer, from: number, to: number): boolean {
    if (!this.#separator) return false;
    const reach = this.#separator.longest - 1;
    const end = Math.min(bytes.length, to + reach);
    return this.#separator.find(bytes, Math.max(0, from - reach), end) >= 0;
  }

  #linesAreValid(bytes: Buffer, from: number, to: number): boolean {
    const line = this.#line;
    for (let at = from; at < Math.min(to, bytes.length); at = line.end) {
      if (at < line.start || at >= line.end) {
        line.start = lineStart(bytes, at);
        line.end = lineEnd(bytes, at);
        line.isValid = isUtf8(bytes.subarray(line.start, line.end));
      }
      if (!line.isValid) return false;
    }
    return true;
  }

  /** The last byte in `[floor, from]` at which a context stops stretching; below `floor` if there is none. */
  #lastStop(bytes: Buffer, floor: number, from: number): number {
    let at = from;
    if (this.skipsBadLines) while (at >= floor && bytes[at] !== NEWLINE) at--;
    else if (this.hasOpenEndedContext) while (at >= floor && isBlank(bytes[at])) at--;
    return at;
  }
}

function isAsciiLetter(byte: number): boolean {
  return ((byte | 0x20) - 0x61) >>> 0 < 26;
}
