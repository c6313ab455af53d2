import { type PatternName, type Tokenizer, train } from "@pairmill/core";
import { BYTE_TOKENS, type SuperwordView } from "../messages.ts";
import type { Documents } from "./documents.ts";
import { viewOf } from "./view.ts";

const SHARE_OF_MERGES = 1 / 5;

/** Where superwords start depends on the size, so each size is trained when it is asked for. */
export class Superwords {
  readonly #documents: Documents;
  readonly #pattern: PatternName;
  #last: { vocabSize: number; tokenizer: Tokenizer } | undefined;

  constructor(documents: Documents, pattern: PatternName) {
    this.#documents = documents;
    this.#pattern = pattern;
  }

  async viewOf(text: string, vocabSize: number): Promise<SuperwordView> {
    const superwords = Math.floor(SHARE_OF_MERGES * (vocabSize - BYTE_TOKENS));
    if (this.#last?.vocabSize !== vocabSize) {
      const options = { pattern: this.#pattern, vocabSize, superwords };
      this.#last = { vocabSize, tokenizer: await train(this.#documents, options) };
    }
    return { ...viewOf(this.#last.tokenizer, text), superwords };
  }
}
