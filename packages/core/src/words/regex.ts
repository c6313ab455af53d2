import { messageOf, PairmillError } from "../error.ts";
import { decodeUtf8, encodeUtf8 } from "../unicode/utf8.ts";
import type { Batch } from "./batch.ts";
import { EndList } from "./batch-builder.ts";

/** Gives a batch an end after every word: each match, and each stretch between matches. */
export function createRegexSplitter(regex: string): (batch: Batch) => Batch {
  const compiled = compile(regex);
  const words = new EndList();
  return ({ bytes, ends }) => {
    words.clear();
    let at = 0;
    const take = (word: string): void => {
      at += encodeUtf8(word).length;
      if (word !== "") words.push(at);
    };
    for (const end of ends) {
      const text = decodeUtf8(bytes.subarray(at, end));
      let taken = 0;
      for (const match of text.matchAll(compiled)) {
        take(text.slice(taken, match.index));
        take(match[0]);
        taken = match.index + match[0].length;
      }
      take(text.slice(taken));
    }
    return { bytes, ends: words.view() };
  };
}

function compile(regex: string): RegExp {
  try {
    return new RegExp(regex, "gu");
  } catch (cause) {
    throw new PairmillError("INVALID_OPTION", `--regex: ${messageOf(cause)}`, { cause });
  }
}
