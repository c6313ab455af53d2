import { PairmillError } from "../error.ts";
import { formatCount } from "../format.ts";
import { OffsetList } from "../number-list.ts";
import { compileRegex } from "../regex/compile.ts";
import { charLength, codePointAt } from "../unicode/utf8.ts";
import type { Batch } from "./batch.ts";
import { removes, type Split, separates } from "./splits.ts";
import { STAND_INS } from "./stand-ins.ts";

/** Text with an end after every word. No word is empty. */
export interface Words extends Batch {
  /** Where each word starts that a split has removed, in rising order. */
  removed: Uint32Array;
}

/** How many symbols become a string at once; they are passed as arguments, on the stack. */
const CHUNK_SYMBOLS = 4096;
const chunk = new Uint16Array(CHUNK_SYMBOLS);

/** Runs a sequence of splits on JavaScript's RegExp. The result is valid until the next call. */
export function createRegexSplitter(splits: readonly Split[]): (batch: Batch) => Words {
  const steps = splits.map((split) => new RegexSplit(split));
  return ({ bytes, ends }) =>
    steps.reduce<Words>((words, step) => step.apply(words), {
      bytes,
      ends: steps.length > 0 ? ends : ends.filter((end, i) => end > (ends[i - 1] ?? 0)),
      removed: new Uint32Array(0),
    });
}

class RegexSplit {
  readonly #split: Split;
  readonly #matcher: RegExp;
  /** The symbol of each code point, or of each byte if the split sees stand-ins. */
  readonly #symbols: Uint16Array;
  readonly #ends = new OffsetList();
  readonly #removed = new OffsetList();

  constructor(split: Split) {
    const { symbols, matcher } = compileRegex(split.regex);
    this.#split = split;
    this.#matcher = matcher;
    this.#symbols = split.standIns
      ? Uint16Array.from(STAND_INS, (char) => symbols[char.charCodeAt(0)])
      : symbols;
  }

  apply({ bytes, ends, removed }: Words): Words {
    this.#ends.length = this.#removed.length = 0;
    let start = 0;
    let nextRemoved = 0;
    for (const end of ends) {
      if (removed[nextRemoved] === start) {
        this.#removed.push(removed[nextRemoved++]);
      } else {
        try {
          this.#addInnerEnds(bytes, start, this.#toSymbols(bytes, start, end));
        } catch (cause) {
          throw cause instanceof RangeError ? tooLong(end - start, cause) : cause;
        }
      }
      if (end > start) this.#ends.push(end);
      start = end;
    }
    return { bytes, ends: this.#ends.view(), removed: this.#removed.view() };
  }

  #toSymbols(bytes: Uint8Array, start: number, end: number): string {
    const symbols = this.#symbols;
    const { standIns } = this.#split;
    let text = "";
    for (let at = start; at < end; ) {
      let count = 0;
      for (; at < end && count < CHUNK_SYMBOLS; at += standIns ? 1 : charLength(bytes[at])) {
        chunk[count++] = symbols[standIns ? bytes[at] : codePointAt(bytes, at)];
      }
      text += Reflect.apply(String.fromCharCode, null, chunk.subarray(0, count));
    }
    return text;
  }

  /** Walks the symbols of one word and its bytes, from `at`, in step. */
  #addInnerEnds(bytes: Uint8Array, at: number, text: string): void {
    const split = this.#split;
    const matcher = this.#matcher;
    let afterMatch = false;
    for (let index = 0; index < text.length; ) {
      matcher.lastIndex = index;
      const found = matcher.test(text);
      const matches = found && matcher.lastIndex > index;
      // An empty match divides the text between two matches.
      const starts = matches || afterMatch ? separates(split, afterMatch, matches) : found;
      if (starts && index > 0) this.#ends.push(at);
      if ((starts || index === 0) && removes(split, matches)) this.#removed.push(at);
      const next = matches ? matcher.lastIndex : index + 1;
      for (; index < next; index++) at += split.standIns ? 1 : charLength(bytes[at]);
      afterMatch = matches;
    }
  }
}

function tooLong(byteLength: number, cause: RangeError): PairmillError {
  return new PairmillError(
    "LIMIT_EXCEEDED",
    `a document of ${formatCount(byteLength)} bytes, or a word in it, is too long for a custom regex`,
    {
      hint: 'pass `documents: "lines"`, bound the regex\'s repetitions, or use a built-in `pattern`',
      cause,
    },
  );
}
