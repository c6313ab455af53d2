import { isSpaceAt } from "../unicode/classes.ts";
import { charLength } from "../unicode/utf8.ts";
import type { Batch } from "../words/batch.ts";

/** Counts runs of characters that are not white space, in batches that come in order. */
export class WordTally {
  words = 0;
  #isInWord = false;

  /** If `open`, the last document goes on in the next batch. */
  add({ bytes, ends }: Batch, open: boolean): void {
    let isInWord = this.#isInWord;
    for (let i = 0, at = 0; i < ends.length; i++) {
      for (const end = ends[i]; at < end; at += charLength(bytes[at])) {
        const isText = !isSpaceAt(bytes, at);
        if (isText && !isInWord) this.words++;
        isInWord = isText;
      }
      if (!open || i + 1 < ends.length) isInWord = false;
    }
    this.#isInWord = isInWord;
  }
}
