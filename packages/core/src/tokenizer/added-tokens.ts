import type { OnSpan } from "../pipeline/chunks.ts";
import { type CharSet, charsOf, has, union } from "../regex/char-set.ts";
import { anyOf } from "../regex/named-sets.ts";
import { isSpaceAt } from "../unicode/classes.ts";
import { charLength, charStart, codePointAt, encodeUtf8 } from "../unicode/utf8.ts";
import { Markers } from "../words/markers.ts";
import type { AddedToken } from "./model.ts";

/** Finds added tokens in text as Hugging Face does: leftmost, then longest, then their flags. */
export class AddedTokenFinder {
  readonly #tokens: AddedToken[];
  readonly #markers: Markers;
  readonly #allSpecial: boolean;
  /** The byte that all the tokens start with, as "<" often is. A native search finds it fastest. */
  readonly #firstByte: number | undefined;

  /** `texts` holds each token as it is spelled in the text. */
  constructor(tokens: AddedToken[], texts: string[]) {
    this.#tokens = tokens;
    const firstBytes = new Set(texts.map((text) => encodeUtf8(text)[0]));
    this.#markers = new Markers(texts);
    this.#firstByte = firstBytes.size === 1 ? [...firstBytes][0] : undefined;
    this.#allSpecial = tokens.every(({ special }) => special);
  }

  /** Where the next token may start, or the end of the text. */
  find(text: Uint8Array, from: number, allowSpecial: boolean): number {
    if (this.#allSpecial && !allowSpecial) return text.length;
    const markers = this.#markers;
    const first = this.#firstByte;
    if (first === undefined) {
      const start = markers.find(text, from, text.length);
      return start < 0 ? text.length : start;
    }
    for (let at = text.indexOf(first, from); at >= 0; at = text.indexOf(first, at + 1)) {
      if (markers.find(text, at, Math.min(at + markers.longest, text.length)) === at) return at;
    }
    return text.length;
  }

  /** Reports spans that cover the text. */
  split(text: Uint8Array, allowSpecial: boolean, onSpan: OnSpan): void {
    let covered = 0;
    for (let from = 0; ; ) {
      let start = this.find(text, from, allowSpecial);
      if (start === text.length) break;
      const token = this.#tokens[this.#markers.index];
      from = start + this.#markers.length;
      let end = from;
      if (token.special && !allowSpecial) continue;
      if (token.singleWord && (isWordAt(text, start - 1) || isWordAt(text, end))) continue;
      if (token.lstrip) start = Math.max(start, covered);
      while (token.lstrip && start > covered && isSpaceAt(text, charStart(text, start - 1))) {
        start = charStart(text, start - 1);
      }
      while (token.rstrip && end < text.length && isSpaceAt(text, end))
        end += charLength(text[end]);
      if (covered < start) onSpan(covered, start);
      // An earlier token may have taken this one with its white space.
      if (!token.lstrip || end > covered) onSpan(start, end, token.id);
      covered = end;
    }
    if (covered < text.length) onSpan(covered, text.length);
  }
}

let wordChars: CharSet | undefined;

/** Whether the byte at `at` is part of a character that Rust's `\w` matches. */
function isWordAt(text: Uint8Array, at: number): boolean {
  wordChars ??= union([anyOf("word"), charsOf("\u200c\u200d")]);
  return at >= 0 && at < text.length && has(wordChars, codePointAt(text, charStart(text, at)));
}
