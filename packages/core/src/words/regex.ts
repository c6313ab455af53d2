import { PairmillError } from "../error.ts";
import { formatCount } from "../format.ts";
import { OffsetList } from "../number-list.ts";
import { compileRegex } from "../regex/compile.ts";
import { charLength, codePointAt } from "../unicode/utf8.ts";
import type { Batch } from "./batch.ts";

/** How many symbols become a string at once; they are passed as arguments, on the stack. */
const CHUNK_SYMBOLS = 4096;
const chunk = new Uint16Array(CHUNK_SYMBOLS);

/**
 * Splits a batch into words: each match, and the text between matches, as Hugging Face's `Split`
 * with "isolated" does. No word is empty. The ends are valid until the next call.
 */
export function createRegexSplitter(regex: string): (batch: Batch) => Batch {
  const { symbols, matcher } = compileRegex(regex);
  const words = new OffsetList();
  return ({ bytes, ends }) => {
    words.length = 0;
    let start = 0;
    for (const end of ends) {
      try {
        addWords(words, matcher, toSymbols(bytes, start, end, symbols), bytes, start);
      } catch (cause) {
        throw cause instanceof RangeError ? tooLong(end - start, cause) : cause;
      }
      start = end;
    }
    return { bytes, ends: words.view() };
  };
}

function toSymbols(bytes: Uint8Array, start: number, end: number, symbols: Uint16Array): string {
  let text = "";
  for (let at = start; at < end; ) {
    let count = 0;
    for (; at < end && count < CHUNK_SYMBOLS; at += charLength(bytes[at])) {
      chunk[count++] = symbols[codePointAt(bytes, at)];
    }
    text += Reflect.apply(String.fromCharCode, null, chunk.subarray(0, count));
  }
  return text;
}

/** Walks a document's symbols and its bytes, from `start`, in step. */
function addWords(
  words: OffsetList,
  matcher: RegExp,
  text: string,
  bytes: Uint8Array,
  start: number,
): void {
  let wordStart = start;
  let at = start;
  for (let index = 0; index < text.length; ) {
    matcher.lastIndex = index;
    const matched = matcher.test(text);
    // Even an empty match ends the word before it.
    if (matched && at > wordStart) {
      words.push(at);
      wordStart = at;
    }
    const isWord = matched && matcher.lastIndex > index;
    const next = isWord ? matcher.lastIndex : index + 1;
    for (; index < next; index++) at += charLength(bytes[at]);
    if (isWord) {
      words.push(at);
      wordStart = at;
    }
  }
  if (at > wordStart) words.push(at);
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
