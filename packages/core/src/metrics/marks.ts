import { wordsIn } from "../counts/block.ts";
import { WordCounter } from "../counts/word-counter.ts";
import { batchOf } from "../tokenizer/input.ts";
import type { Tokenizer } from "../tokenizer/tokenizer.ts";
import type { WordSettings } from "../words/settings.ts";

/** Hindi for "book". Its two vowel signs are combining marks. */
const WORD_WITH_MARKS = "किताब";
/** Below this share of the new tokens, marks are a stray part of the corpus. */
const MARKED_SHARE = 0.05;

/** Whether the newest tokens are of a script with combining marks, at which `words` cuts its words. */
export function splitsAtMarks(
  tokenizer: Tokenizer,
  newTokens: number,
  words: WordSettings,
): boolean {
  let marked = 0;
  for (let id = tokenizer.vocabSize - newTokens; id < tokenizer.vocabSize; id++) {
    if (/\p{M}/u.test(tokenizer.decode([id]))) marked++;
  }
  if (marked <= MARKED_SHARE * newTokens) return false;
  const counter = new WordCounter(words);
  counter.add(batchOf(WORD_WITH_MARKS));
  return Array.from(counter.drain(), wordsIn).reduce((sum, count) => sum + count, 0) > 1;
}
