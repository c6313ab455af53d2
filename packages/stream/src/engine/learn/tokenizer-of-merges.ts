import type { Tokenizer } from "@pairmill/core";
import {
  finishTokenizer,
  formatCount,
  type LearnState,
  modelOf,
  splitsAtMarks,
  type TrainSettings,
  tokenizerFromLearned,
} from "@pairmill/core/internal";
import type { Counted } from "../counts/counted.ts";
import type { LocalRun } from "../run/run.ts";
import { measureExtension } from "./measure-extension.ts";

/** Makes the finished tokenizer, measures an extension, and warns of a poor result. */
export async function tokenizerOfMerges(
  { chars, merges, extension }: Pick<LearnState, "chars" | "merges" | "extension">,
  counted: Counted,
  settings: TrainSettings,
  run: LocalRun,
): Promise<Tokenizer> {
  const { words, roles, learning, base, finish } = settings;
  const learned = tokenizerFromLearned({ words, roles, learning, chars, merges }, base);
  if (base) {
    const endPhase = run.reporter.begin("measure");
    const { bytes, before, after } =
      extension ?? (await measureExtension(counted, { base, model: modelOf(learned), words }, run));
    run.reporter.stats.compression = {
      bytesPerTokenBefore: bytes / before,
      bytesPerTokenAfter: bytes / after,
    };
    endPhase();
  }
  const tokenizer = finishTokenizer(learned, finish);
  const missing = learning.vocabSize - learned.vocabSize;
  // Whoever chose the pattern needs no warning of it, unless it has cost them tokens.
  const isSuspect = !words.sentencepiece && (base || finish?.like || missing > 0);
  const cutsWords = isSuspect && splitsAtMarks(learned, merges.length / 2, words);
  if (cutsWords) {
    run.reporter.say(
      "warning",
      `the ${words.pattern ?? "tokenizer's"} pattern ends a word at each combining mark, so no token can hold a whole word of this script`,
      'more text will not change that; a new tokenizer with `pattern: "o200k"` keeps marks in their words',
    );
  }
  if (base && chars?.length) {
    const characters = `characters that the base lacked take ${formatCount(chars.length)} of the new ids`;
    if (merges.length > 0 || missing > 0) {
      run.reporter.say("note", characters);
    } else {
      const hint = "raise `add`, or lower `characterCoverage`";
      run.reporter.say("warning", `${characters}, and merges none`, hint);
    }
  }
  if (missing > 0) {
    run.reporter.say(
      "warning",
      `the vocabulary has ${formatCount(tokenizer.vocabSize)} tokens, not ${formatCount(tokenizer.vocabSize + missing)}: no more pairs occur often enough`,
      cutsWords ? "ask for fewer tokens" : waysToMoreMerges(learning),
    );
  }
  return tokenizer;
}

function waysToMoreMerges({ minWordCount, minFrequency }: TrainSettings["learning"]): string {
  if (minWordCount > 1) return "add text, or lower `minWordCount`";
  return minFrequency > 1 ? "add text, or pass `minFrequency: 1`" : "add text";
}
