import { PairmillError } from "../error.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import type { WordSettings } from "../words/settings.ts";
import { symbolIds } from "./alphabet.ts";
import { wordSettingsOf } from "./cut-settings.ts";
import { appendMerges } from "./model.ts";
import { TokenBytes, wholeWordIds } from "./token-bytes.ts";
import { modelOf, type Tokenizer, tokenizerOf } from "./tokenizer.ts";

/** Where learning starts when it extends a tokenizer. */
export interface LearningStart {
  /** `specials` holds every added token, since encoding cuts all of them out of the text. */
  words: WordSettings;
  /** The bytes of every id; none for an id that is unused. */
  tokens: Uint8Array[];
  /** The id of each byte or code point of the alphabet. */
  symbols: Map<number, number>;
  alphabet: "bytes" | "chars";
  /** Left id, right id and resulting id of each merge, in rank order. */
  merges: number[];
  /** The ids of the words that never meet the merges, and whose pairs must not be counted. */
  wholeWords: number[];
}

export function learningStart(base: Tokenizer): LearningStart {
  const model = modelOf(base);
  const bytes = new TokenBytes(model);
  return {
    words: wordSettingsOf(model),
    tokens: model.tokens.map((_token, id) => bytes.of(id)),
    symbols: symbolIds(model),
    alphabet: alphabetOf(model.pipeline),
    merges: Array.from(model.merges),
    // Extending lists the added tokens in the vocabulary too.
    wholeWords: model.ignoreMerges
      ? wholeWordIds({ ...model, listedSize: model.tokens.length }, bytes)
      : [],
  };
}

/**
 * Appends characters, and then merges, given as left and right ids. They follow the highest old id.
 * The added tokens enter `model.vocab`, or Hugging Face would move them behind the new tokens.
 */
export function extendTokenizer(
  base: Tokenizer,
  merges: ArrayLike<number>,
  chars: readonly number[] = [],
): Tokenizer {
  const model = modelOf(base);
  const tokens = [...model.tokens, ...chars.map((char) => String.fromCodePoint(char))];
  const extended = { ...model, ...appendMerges({ ...model, tokens }, merges) };
  const known = new Set(model.tokens);
  for (const token of extended.tokens.slice(model.tokens.length)) {
    if (known.has(token)) {
      throw new PairmillError("MISMATCH", `the new token ${JSON.stringify(token)} exists already`);
    }
    known.add(token);
  }
  return tokenizerOf(extended);
}
