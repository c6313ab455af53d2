import { charLength, charStart, codePointAt, encodeUtf8, isContinuation } from "../unicode/utf8.ts";
import { Markers } from "../words/markers.ts";
import type { AddedToken } from "./model.ts";

/** A stretch of text, and the added token that it is, if any. */
export interface Span {
  start: number;
  end: number;
  id: number | undefined;
}

const WORD_CHAR = /[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]/u;
const SPACE = /\p{White_Space}/u;

/** Finds added tokens in text as Hugging Face does: leftmost, then longest, then their flags. */
export class AddedTokenFinder {
  readonly #tokens: AddedToken[];
  readonly #markers: Markers;
  readonly #allSpecial: boolean;
  /** The byte that all the tokens start with, as "<" often is. A native search finds it fastest. */
  readonly #firstByte: number | undefined;

  constructor(tokens: AddedToken[], spell: (content: string) => string = (content) => content) {
    this.#tokens = tokens;
    const texts = tokens.map(({ content }) => spell(content));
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

  /** Spans that cover the text. */
  split(text: Uint8Array, allowSpecial: boolean): Span[] {
    const spans: Span[] = [];
    let covered = 0;
    for (let from = 0; ; ) {
      let start = this.find(text, from, allowSpecial);
      if (start === text.length) break;
      const token = this.#tokens[this.#markers.index];
      from = start + this.#markers.length;
      let end = from;
      if (token.special && !allowSpecial) continue;
      if (token.singleWord && (follows(text, start, WORD_CHAR) || isAt(text, end, WORD_CHAR)))
        continue;
      while (token.lstrip && start > covered && follows(text, start, SPACE)) {
        start = charStart(text, start - 1);
      }
      if (token.rstrip) end = skipSpaces(text, end);
      if (covered < start) spans.push({ start: covered, end: start, id: undefined });
      // An earlier token may have taken this one with its white space.
      if (!token.lstrip || end > covered) spans.push({ start, end, id: token.id });
      covered = end;
    }
    if (covered < text.length) spans.push({ start: covered, end: text.length, id: undefined });
    return spans;
  }
}

export function skipSpaces(text: Uint8Array, at: number): number {
  while (isAt(text, at, SPACE)) at += charLength(text[at]);
  return at;
}

function isAt(text: Uint8Array, at: number, kind: RegExp): boolean {
  if (at >= text.length || isContinuation(text[at])) return false;
  return kind.test(String.fromCodePoint(codePointAt(text, at)));
}

function follows(text: Uint8Array, at: number, kind: RegExp): boolean {
  return at > 0 && isAt(text, charStart(text, at - 1), kind);
}
